from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ClassifierConfig(AppConfig):
    name = "classifier"

    def ready(self) -> None:
        from aviation_eval.jobs.registry import ModelKind, Work, register
        from aviation_eval.school.students import student_erased
        from aviation_eval.tables.loading import LOADERS

        from .imports import uploads
        from .labelled_files import read_labelled
        from .ml.labels import STARTER
        from .models import Comment, Import
        from .services import framework, suggesting

        model = ModelKind("classifier", "classifier.ml", STARTER / "model", read_labelled)
        register(Work(Comment, suggesting.compute, suggesting.store, model, batch_size=16))
        register(Work(Import, uploads.compute, uploads.store))
        LOADERS.update(framework.LOADERS)
        post_migrate.connect(framework.install_built_ins, sender=self)
        student_erased.connect(uploads.discard_files)
