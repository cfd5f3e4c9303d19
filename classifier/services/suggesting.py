"""A worker's side of a comment: running the model, and turning its answer into suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from aviation_eval.jobs.versions import Loaded

from ..ml.labels import Label, Reading
from ..models import Behaviour, Comment, Lesson, Observation, Prediction, Source, Status
from ..selectors.key_points import places_by_item


def read(model: Any, texts: Sequence[str]) -> list[Reading]:
    retired = set(Behaviour.objects.filter(retired=True).values_list("code", flat=True))
    return model.predict(texts, retired)


def compute(comments: Sequence[Comment], loaded: Loaded) -> list[Reading]:
    return read(loaded.model, [comment.text for comment in comments])


def store(pairs: Sequence[tuple[Comment, Reading]], loaded: Loaded) -> None:
    """Replace the undecided suggestions. What a person decided is left as it is."""
    lesson_ids = [comment.lesson_id for comment, _ in pairs]
    items = dict(Lesson.objects.filter(pk__in=lesson_ids).values_list("pk", "item"))
    places = places_by_item(items.values())
    existing = defaultdict(list)
    for row in Observation.objects.filter(lesson__in=lesson_ids).exclude(source=Source.READBACK):
        existing[row.lesson_id].append(row)
    predictions = Prediction.objects.bulk_create(
        Prediction(
            comment=comment,
            revision=comment.revision,
            model_version_id=loaded.version_id,
            labels=[*map(astuple, reading.labels)],
            runners_up=[*map(astuple, reading.runners_up)],
        )
        for comment, reading in pairs
    )

    new: list[Observation] = []
    kept: list[Observation] = []
    outdated = []
    for (comment, reading), prediction in zip(pairs, predictions, strict=True):
        rows = existing[comment.lesson_id]
        decided = [row for row in rows if row.status != Status.SUGGESTED]
        # A suggestion that stays keeps its row, so that a tap on it never misses.
        waiting = {_identity(row): row for row in rows if row.status == Status.SUGGESTED}
        for label in reading.labels:
            if any(_settles(row, label) for row in decided):
                continue
            suggestion = Observation(
                lesson_id=comment.lesson_id,
                behaviour_id=label.code,
                sign=label.sign,
                status=Status.SUGGESTED,
                source=Source.MODEL,
                start=label.start,
                end=label.end,
                evidence=comment.text[label.start : label.end],
                confidence=label.confidence,
                prediction=prediction,
                **places[items[comment.lesson_id]].place(label.code),
            )
            if same := waiting.pop(_identity(suggestion), None):
                suggestion.pk = same.pk
            (kept if same else new).append(suggestion)
        outdated += [row.pk for row in waiting.values()]
    Observation.objects.filter(pk__in=outdated).delete()
    Observation.objects.bulk_update(kept, ["confidence", "prediction"])
    Observation.objects.bulk_create(new)
    drafts = Prediction.objects.filter(comment__lesson__in=lesson_ids, observation=None)
    drafts.exclude(pk__in=[prediction.pk for prediction in predictions]).delete()


def _identity(row: Observation) -> tuple[object, ...]:
    return row.behaviour_id, row.sign, row.start, row.end


def _settles(row: Observation, label: Label) -> bool:
    """Whether a person has already decided about this behaviour in this place."""
    if row.behaviour_id != label.code:
        return False
    if row.start is None or row.end is None:
        return row.status == Status.CONFIRMED and row.sign in ("", label.sign)
    return row.start < label.end and label.start < row.end
