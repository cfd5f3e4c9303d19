"""The airline table: the built-in one, and the school's additions."""

import re
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from aviation_eval.errors import InputError, check_text
from aviation_eval.tables.loading import Loader

from ..models import Airline
from ..phraseology import Airlines


def airlines() -> Airlines:
    return _extended(tuple(Airline.objects.order_by("pk").values_list("icao", "name")))


@lru_cache(maxsize=1)
def _extended(rows: tuple[tuple[str, str], ...]) -> Airlines:
    return Airlines.built_in().extended(rows)


def _load_airline(row: dict[str, str], actor: Any) -> None:
    if not row["telephony"]:
        return  # official lists include operators with no radio name
    if not re.fullmatch("[A-Za-z]{3}", row["icao"]):
        raise InputError(_("An airline's ICAO code is three letters."))
    name = check_text(row["telephony"], "telephony", 100)
    Airline.objects.update_or_create(name=name, defaults={"icao": row["icao"].upper()})


LOADER = Loader(
    {"icao": ("code", "designator", "三字码"), "telephony": ("callsign", "name", "呼号")},
    ["icao"],
    _load_airline,
)
