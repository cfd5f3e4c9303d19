from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from aviation_eval.jobs.line_command import LineCommand
from aviation_eval.jobs.registry import MODELS
from classifier.labelled_files import TEXT_COLUMN
from classifier.services import suggesting
from classifier.services.lessons import check_comment


class Command(LineCommand):
    help = "Label comments with behaviours, one JSON line for each."
    kind = MODELS["classifier"]
    columns = TEXT_COLUMN

    def check_item(self, item: dict[str, Any]) -> None:
        check_comment(item["text"])

    def answer(self, model: Any, items: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        texts = [item["text"] for item in items]
        for text, reading in zip(texts, suggesting.read(model, texts), strict=True):
            yield {"text": text, **asdict(reading)}
