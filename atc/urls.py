from django.urls import include, path
from rest_framework.routers import SimpleRouter

from .api import TranscriptViewSet
from .views import summaries, transcripts

api = SimpleRouter()
api.register("transcripts", TranscriptViewSet)

transcript = [
    path("", transcripts.conversation, name="transcript"),
    path("lines/<int:position>/mark/", transcripts.mark),
    path("lines/<int:position>/role/", transcripts.set_role),
    path("findings/<int:finding>/", transcripts.decide),
    path("retry/", transcripts.retry),
    path("student/", transcripts.assign, name="assign-transcript"),
    path("archive/", transcripts.archive, name="archive-transcript"),
    path("export/<str:name>", transcripts.export, name="export-transcript"),
]

urlpatterns = [
    path("transcripts/", transcripts.transcript_list, name="transcripts"),
    path("transcripts/new/", transcripts.add, name="add-transcript"),
    path("transcripts/<int:pk>/", include(transcript)),
    path("dashboard/radio/", summaries.radio, name="radio"),
    path("dashboard/readbacks/", summaries.readbacks, name="readbacks"),
    path("students/<int:pk>/radio/", summaries.student_panel, name="student-radio"),
    path("lessons/<int:pk>/radio/", summaries.lesson_panel, name="lesson-radio"),
]
