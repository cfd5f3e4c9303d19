from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.conf import settings

from atc.files.lines import MAX_TRANSMISSION
from atc.models import Profile
from atc.phraseology import Utterance, check_readback
from atc.services.airlines import airlines
from aviation_eval.errors import check_text
from aviation_eval.jobs.line_command import LineCommand
from aviation_eval.jobs.registry import MODELS


class Command(LineCommand):
    help = "Check each readback against its instruction, one JSON line for each pair."
    kind = MODELS["atc"]
    columns = {"instruction": ("controller", "指令"), "readback": ("pilot", "复诵")}

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--profile", choices=Profile.values, default=settings.READBACK_PROFILE)

    def handle(self, *args: Any, **options: Any) -> None:
        self.profile = options["profile"]
        super().handle(*args, **options)

    def check_item(self, item: dict[str, Any]) -> None:
        for name in self.columns:
            check_text(item[name], f"The {name}", MAX_TRANSMISSION)

    def answer(self, model: Any, items: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        table = airlines()
        tagged = model.predict([item[name] for item in items for name in self.columns])
        for item, given, heard in zip(items, tagged[::2], tagged[1::2], strict=True):
            instruction = Utterance(given.text, given.spans, "controller")
            readback = Utterance(heard.text, heard.spans, "pilot")
            yield item | asdict(check_readback(instruction, readback, self.profile, table))
