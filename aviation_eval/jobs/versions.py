"""Storing model versions, and loading the active one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction

from aviation_eval.ml.bundle import Bundle, ModelError

from .models import ModelVersion
from .registry import ModelKind


@dataclass(frozen=True)
class Loaded:
    version_id: int
    digest: str
    model: Any


_loaded: dict[str, Loaded] = {}


@transaction.atomic
def activate(kind: ModelKind, bundle: Bundle, *, is_starter: bool = False) -> None:
    ModelVersion.objects.filter(kind=kind.name, is_active=True).update(is_active=False)
    ModelVersion.objects.update_or_create(
        kind=kind.name,
        digest=bundle.digest,
        defaults={
            "config": bundle.config,
            "weights": bundle.weights,
            "is_starter": is_starter,
            "is_active": True,
        },
    )


@cache
def _starter_digest(folder: Path) -> str:
    return Bundle.read(folder).digest


def active_version(kind: ModelKind) -> ModelVersion:
    """The school's own active model, or else the starter model of this release."""
    versions = ModelVersion.objects.filter(kind=kind.name).defer("weights", "config")
    active = versions.filter(is_active=True).first()
    # A starter that is already stored was superseded, and a worker not yet upgraded leaves it so.
    if active and (not active.is_starter or versions.filter(digest=_starter_digest(kind.starter))):
        return active
    with suppress(IntegrityError):  # another process stored it first
        activate(kind, Bundle.read(kind.starter), is_starter=True)
    return versions.get(is_active=True)


def active_model(kind: ModelKind, on_download: Callable[[int], None] | None = None) -> Loaded:
    version = active_version(kind)
    current = _loaded.get(kind.name)
    if current and current.digest == version.digest:
        model = current.model
    else:
        from aviation_eval.ml.download import encoder_folder

        stored = ModelVersion.objects.get(pk=version.pk)
        bundle = Bundle(stored.config, bytes(stored.weights))
        if bundle.digest != version.digest:
            raise ModelError(f"The stored model {version} is damaged.")
        folder = encoder_folder(settings.ENCODER or bundle.config["encoder"], on_download)
        model = kind.module("model").load(bundle, folder)
    _loaded[kind.name] = Loaded(version.pk, version.digest, model)
    return _loaded[kind.name]
