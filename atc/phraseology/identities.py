"""Resolves each short callsign of a conversation to the fullest form heard."""

from collections import defaultdict
from collections.abc import Iterable

from .callsigns import parts_of, same_aircraft

_REMEMBERED = 8  # callsigns with the same ending; a bound keeps the work linear


def fullest_forms(callsigns: list[str]) -> list[str]:
    fuller: list[dict[str, int]] = [{} for _ in callsigns]
    places = range(len(callsigns))
    for sweep in (places, reversed(places)):
        _collect(callsigns, sweep, fuller)
    return [_nearest(forms) or callsign for callsign, forms in zip(callsigns, fuller, strict=True)]


def _fullness(callsign: str) -> tuple[int, bool]:
    operator, flight = parts_of(callsign)
    return len(flight), bool(operator)


def _collect(callsigns: list[str], sweep: Iterable[int], fuller: list[dict[str, int]]) -> None:
    """Notes for each place the fuller forms already passed, and how far away they are."""
    recent: dict[str, dict[str, int]] = defaultdict(dict)
    for at in sweep:
        if callsign := callsigns[at]:
            heard = recent[callsign[-2:] if len(parts_of(callsign)[1]) > 1 else callsign[-1]]
            for form, place in heard.items():
                if _fullness(form) > _fullness(callsign) and same_aircraft(form, callsign):
                    fuller[at][form] = min(abs(at - place), fuller[at].get(form, len(callsigns)))
            heard.pop(callsign, None)
            heard[callsign] = at
            if len(heard) > _REMEMBERED:
                del heard[next(iter(heard))]


def _nearest(distances: dict[str, int]) -> str:
    """Two aircraft may share a short form: it goes to the one heard nearest."""
    nearest = min(distances, key=distances.__getitem__, default="")
    return max(
        (form for form in distances if same_aircraft(form, nearest)), key=_fullness, default=""
    )
