"""A rate as a page shows it, with the link to the sentences behind it."""

from typing import Any, NamedTuple

from django.http import QueryDict
from django.urls import reverse

from ..reports.rates import Rate


class RateRow(NamedTuple):
    title: object
    rate: Rate
    link: str
    grade: float | None = None


def evidence_link(filters: str, **narrower: Any) -> str:
    query = QueryDict(filters).dict() | narrower
    return reverse("evidence", query=query)
