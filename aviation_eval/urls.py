from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import DefaultRouter

import atc.urls
import classifier.urls

from .jobs import urls as jobs_urls
from .school import urls as school_urls

api = DefaultRouter()
api.include_format_suffixes = False
for app in (school_urls, classifier.urls, atc.urls):
    api.registry.extend(app.api.registry)

urlpatterns = [
    *(path("", include(app)) for app in (school_urls, jobs_urls, classifier.urls, atc.urls)),
    path("language/", login_not_required(set_language), name="language"),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path(
        "api/v1/docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"
    ),
    path("api/v1/", include((api.urls, "api"))),
]
