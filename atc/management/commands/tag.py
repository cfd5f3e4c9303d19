from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from atc.files.lines import check_transmission
from atc.files.reading import TEXT_COLUMN
from atc.phraseology import Utterance, commands_of
from atc.services.airlines import airlines
from aviation_eval.jobs.line_command import LineCommand
from aviation_eval.jobs.registry import MODELS


class Command(LineCommand):
    help = "Tag transmissions with keywords and typed commands, one JSON line for each."
    kind = MODELS["atc"]
    columns = TEXT_COLUMN

    def check_item(self, item: dict[str, Any]) -> None:
        check_transmission(item["text"])

    def answer(self, model: Any, items: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        table = airlines()
        for text, spans, role in model.predict([item["text"] for item in items]):
            commands = commands_of(Utterance(text, spans, role_hint=role), table)
            yield {
                "text": text,
                "spans": [span._asdict() for span in spans],
                "commands": [*map(asdict, commands)],
            }
