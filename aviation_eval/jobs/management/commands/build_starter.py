from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from aviation_eval import commands
from aviation_eval.jobs.registry import MODELS
from aviation_eval.ml.bundle import DEFAULT_ENCODER
from aviation_eval.ml.download import encoder_folder


class Command(commands.Command):
    help = "Train a starter model from the project's corpus, replacing the shipped weights."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", choices=MODELS)
        parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a name or a folder")
        parser.add_argument("--output", type=Path, help="write the model to this folder instead")

    def handle(self, *args: Any, model: str, encoder: str, output: Path | None, **_: Any) -> None:
        kind = MODELS[model]
        training = kind.module("training")
        folder = encoder_folder(settings.ENCODER or encoder)
        training.train(training.starter_corpus(), encoder, folder).write(output or kind.starter)
