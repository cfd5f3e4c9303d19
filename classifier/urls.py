from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from .api import views as api_views
from .views import editor, imports, lessons, overview, reports, setup, students

api = SimpleRouter()
api.register("behaviours", api_views.BehaviourViewSet)
api.register("comments", api_views.CommentViewSet)
api.register("lessons", api_views.LessonViewSet)
api.register("observations", api_views.ObservationViewSet)
api.register("reports", api_views.ReportViewSet, "report")

lesson = [
    path("", lessons.lesson_page, name="lesson"),
    path("sign/", lessons.sign, name="sign"),
    path("amend/", lessons.amend, name="amend"),
    path("archive/", lessons.archive, name="archive"),
    path("respond/", lessons.respond, name="respond"),
    path("history/", lessons.history, name="history"),
    path("panel/", editor.panel),
    path("progress/", editor.progress),
    path("text/", editor.save_draft, {"field": "text"}),
    path("note/", editor.save_draft, {"field": "note"}),
    path("details/", editor.details),
    path("decide/", editor.decide),
    path("confirm-confident/", editor.confirm_confident),
    path("add/", editor.add),
    path("phase/", editor.set_phase),
    path("undo/", editor.undo),
    path("grade/", editor.grade),
    path("rest-not-observed/", editor.rest_not_observed),
    path("retry/", editor.retry),
]

urlpatterns = [
    path("", overview.home, name="home"),
    path("review/", overview.queue, name="queue"),
    path("lessons/", overview.lesson_list, name="lessons"),
    path("lessons/<int:pk>/", include(lesson)),
    path("behaviours/", editor.find_behaviours, name="find-behaviours"),
    path("disagreements/<int:pk>/resolve/", lessons.resolve, name="resolve"),
    path("students/<int:pk>/", students.student_page, name="student"),
    path("students/<int:pk>/file/", students.student_file, name="student-file"),
    path("students/<int:pk>/new-lesson/", lessons.start, name="start-lesson"),
    path("dashboard/", reports.labels, name="dashboard"),
    path("dashboard/key-points/", reports.key_points, name="key-points"),
    path("dashboard/trends/", reports.trends, name="trends"),
    path("dashboard/pairs/", reports.pairs, name="pairs"),
    path("dashboard/backlog/", reports.backlog, name="backlog"),
    path("dashboard/attention/", reports.attention, name="attention"),
    path("dashboard/instructors/", reports.instructors, name="instructors"),
    path("dashboard/evidence/", reports.evidence, name="evidence"),
    path("exports/<slug:name>.<slug:file_format>", reports.export, name="export"),
    path("setup/import/", imports.upload, name="imports"),
    path("setup/import/<int:pk>/", imports.import_page, name="import"),
    path("setup/framework/", setup.framework, name="framework"),
    path("setup/framework/new/", setup.behaviour, name="add-behaviour"),
    re_path(r"^setup/framework/(?P<code>[A-Z]{3}\.[0-9]+)/$", setup.behaviour, name="behaviour"),
    path("setup/phases/", setup.phases, name="phases"),
    path("setup/phases/new/", setup.phase, name="add-phase"),
    path("setup/phases/<int:pk>/", setup.phase, name="phase"),
    path("setup/phases/<int:parent>/key-points/new/", setup.key_point, name="add-key-point"),
    path("setup/key-points/<int:pk>/", setup.key_point, name="key-point"),
    path("setup/courses/", setup.courses, name="courses"),
    path("setup/courses/new/", setup.course, name="add-course"),
    path("setup/courses/<int:pk>/", setup.course, name="course"),
    path("setup/courses/<int:parent>/items/new/", setup.course_item, name="add-course-item"),
    path("setup/course-items/<int:pk>/", setup.course_item, name="course-item"),
]
