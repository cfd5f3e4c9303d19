"""Which phase and key point an observation belongs to, where that is beyond doubt."""

from collections.abc import Iterable
from typing import Self

from ..models import KeyPoint, Lesson, Phase


class KeyPoints:
    def __init__(self, phases: Iterable[Phase]) -> None:
        self.phases = list(phases)
        points = KeyPoint.objects.filter(phase__in=self.phases).select_related("phase")
        self.behaviours = {
            point: {behaviour.code for behaviour in point.behaviours.all()}
            for point in points.prefetch_related("behaviours").order_by("phase", "pk")
        }

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        return cls(Phase.objects.filter(courseitem=lesson.item_id) if lesson.item_id else [])

    def place(self, code: str) -> dict[str, int | None]:
        points = [point for point, codes in self.behaviours.items() if code in codes]
        phases = {point.phase_id for point in points} or {phase.pk for phase in self.phases}
        return {
            "phase_id": phases.pop() if len(phases) == 1 else None,
            "key_point_id": points[0].pk if len(points) == 1 else None,
        }


def places_by_item(item_ids: Iterable[int | None]) -> dict[int | None, KeyPoints]:
    return {item_id: KeyPoints.of(Lesson(item_id=item_id)) for item_id in set(item_ids)}
