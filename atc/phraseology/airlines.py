"""Airlines' radio names and the ICAO designators they stand for."""

import csv
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

_TABLE = Path(__file__).with_name("airlines.csv")


def _key(name: str) -> str:
    """Transcripts differ in case, accents and spacing: "Speed Bird", "speedbird"."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("ø", "o"))
    return "".join(character for character in plain if character.isalnum())


def alike(a: str, b: str) -> bool:
    """Whether one name could be the other, clipped or misspelt: "ansa", "Quantas"."""
    short, full = sorted([_key(a)[:40], _key(b)[:40]], key=len)
    clipped = len(short) >= 4 and short in full
    return clipped or SequenceMatcher(None, short, full).ratio() >= 0.75


class Airlines:
    def __init__(self, rows: Iterable[tuple[str, str]] = ()) -> None:
        self._rows = [(icao.strip().upper(), name.strip()) for icao, name in rows if _key(name)]
        self._by_name = {_key(name): icao for icao, name in self._rows}
        self._designators = {icao for icao, _ in self._rows}

    @staticmethod
    @cache
    def built_in() -> "Airlines":
        with _TABLE.open(encoding="utf-8", newline="") as table:
            rows = list(csv.DictReader(table))
        return Airlines((row["icao"], name) for row in rows for name in row["names"].split("|"))

    def extended(self, rows: Iterable[tuple[str, str]]) -> "Airlines":
        """A new table with more (designator, spoken name) rows, which win over the old ones."""
        return Airlines([*self._rows, *rows])

    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self._rows))

    def names_of(self, designator: str) -> list[str]:
        return [name for icao, name in self._rows if icao == designator]

    def designator(self, name: str) -> str:
        """The designator for a spoken name or for a designator itself; empty if unknown."""
        key = _key(name)
        for spelling in (key, key.removesuffix("航空"), key.removesuffix("航")):
            if spelling in self._by_name:
                return self._by_name[spelling]
        return key.upper() if key.upper() in self._designators else ""
