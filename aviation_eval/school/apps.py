from django.apps import AppConfig


class SchoolConfig(AppConfig):
    name = "aviation_eval.school"

    def ready(self) -> None:
        from aviation_eval.tables.loading import LOADERS

        from . import rosters

        LOADERS.update(rosters.LOADERS)
