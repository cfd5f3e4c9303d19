"""Invented radio work, with a slip planted here and there."""

import random

EXCHANGES = (
    (
        "taxi to holding point alpha runway {runway}, QNH {pressure}",
        "taxi to holding point alpha runway {runway}, QNH {pressure}",
    ),
    ("runway {runway}, cleared for take-off", "runway {runway}, cleared for take-off"),
    ("climb to {altitude} feet, squawk {squawk}", "climb to {altitude} feet, squawk {squawk}"),
    ("turn left heading {heading}", "left heading {heading}"),
    ("contact Exampleton Radar on {frequency}", "Radar on {frequency}"),
    ("runway {runway}, cleared to land", "cleared to land runway {runway}"),
)


def _values(rng: random.Random) -> dict[str, object]:
    return {
        "runway": rng.choice(["09", "27", "24"]),
        "pressure": rng.randint(1002, 1029),
        "altitude": rng.randrange(2000, 5000, 500),
        "squawk": "".join(rng.choices("123456", k=4)),
        "heading": rng.randrange(100, 360, 10),
        "frequency": f"{rng.randint(118, 134)}.{rng.randint(1, 9)}",
    }


def transcript(callsign: str, slip_rate: float, rng: random.Random) -> str:
    given = _values(rng)
    lines = [f"Pilot: Exampleton Tower, {callsign}, request taxi"]
    for instruction, readback in EXCHANGES:
        slips = {name: other for name, other in _values(rng).items() if rng.random() < slip_rate}
        lines.append(f"Tower: {callsign}, {instruction.format(**given)}")
        lines.append(f"Pilot: {readback.format(**given | slips)}, {callsign}")
    return "\n".join(lines)
