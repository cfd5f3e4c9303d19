import json
from argparse import ArgumentParser
from typing import Any

from aviation_eval import commands
from aviation_eval.jobs.registry import MODELS
from aviation_eval.jobs.versions import active_model
from aviation_eval.tables.reading import Upload


class Command(commands.Command):
    help = "Score the active model on a labelled file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", choices=MODELS)
        parser.add_argument("file")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print JSON")

    def handle(self, *args: Any, model: str, file: str, as_json: bool, **options: Any) -> None:
        kind = MODELS[model]
        examples = kind.read_labelled(Upload.open(file))
        predicted = active_model(kind).model.predict([example.text for example in examples])
        evaluation = kind.module("evaluation")
        scores = evaluation.evaluate(examples, predicted)
        self.stdout.write(json.dumps(scores) if as_json else evaluation.report(scores))
