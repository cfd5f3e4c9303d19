from django.apps import AppConfig


class AtcConfig(AppConfig):
    name = "atc"

    def ready(self) -> None:
        from aviation_eval.jobs.registry import ModelKind, Work, register
        from aviation_eval.tables.loading import LOADERS
        from classifier.reports.tables import REPORTS

        from . import reports
        from .files.reading import read_labelled
        from .ml.spans import STARTER
        from .models import Transcript
        from .services import airlines, analysis

        model = ModelKind("atc", "atc.ml", STARTER / "model", read_labelled)
        register(Work(Transcript, analysis.compute, analysis.store, model))
        LOADERS["airlines"] = airlines.LOADER
        REPORTS.update(reports.REPORTS)
