"""Figures in Plotly's JSON form. static/charts.js draws them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.db.models import Avg
from django.urls import reverse
from django.utils.translation import gettext as _

from .rates import Rate
from .scope import Scope

Figure = dict[str, Any]
SYMBOLS = [
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "x",
    "star",
    "triangle-down",
    "cross",
    "pentagon",
]
HEAT_MAP_SIZE = 14


def lines(series: dict[str, list[tuple[Any, Any]]], y_axis: dict[str, Any]) -> Figure:
    """Each line has its own marker, so that colour is not the only way to tell them apart."""
    traces = [
        {
            "name": name,
            "x": [x for x, _y in points],
            "y": [y for _x, y in points],
            "mode": "lines+markers",
            "marker": {"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 8},
        }
        for number, (name, points) in enumerate(series.items())
    ]
    return {"data": traces, "layout": {"yaxis": y_axis, "showlegend": True}}


def fault_trend(months: dict[tuple[date, str], Rate]) -> Figure:
    series = defaultdict(list)
    for (month, code), rate in months.items():
        if rate.fault_rate is not None:
            series[code].append((month, rate.fault_rate))
    figure = lines(dict(sorted(series.items())), {"tickformat": ".0%", "rangemode": "tozero"})
    figure["layout"]["xaxis"] = {
        "tickformat": "%Y-%m",
        "tickvals": sorted({m for m, _c in months})[:: len(months) // 100 + 1],
    }
    return figure


def grade_trend(scope: Scope) -> Figure:
    lessons = scope.grades().exclude(value=None)
    rows = list(
        lessons.values_list("lesson", "lesson__date", "lesson__item__expected_grade")
        .annotate(mean=Avg("value"))
        .order_by("lesson__date", "lesson")
    )
    if not rows:
        return {}
    figure = lines(
        {
            _("Mean grade"): [(day, round(mean, 2)) for _pk, day, _expected, mean in rows],
            _("Expected"): [(day, expected) for _pk, day, expected, _mean in rows],
        },
        {"range": [0.8, 5.2], "dtick": 1},
    )
    graded, expected = figure["data"]
    graded["customdata"] = [reverse("lesson", args=[row[0]]) for row in rows]
    expected.update(mode="lines", line={"dash": "dash", "shape": "hv", "color": "#555"})
    figure["layout"]["xaxis"] = {"tickformat": "%Y-%m-%d"}
    return figure


def heat_map(pairs: Sequence[tuple[str, str, int]]) -> Figure:
    seen: Iterable[str] = dict.fromkeys(code for pair in pairs for code in pair[:2])
    codes = sorted(list(seen)[:HEAT_MAP_SIZE])
    counts = {frozenset(pair[:2]): pair[2] for pair in pairs}
    cells = [[counts.get(frozenset((row, column))) for column in codes] for row in codes]
    trace = {
        **{"type": "heatmap", "x": codes, "y": codes, "z": cells, "showscale": False},
        **{"colorscale": [[0, "#eef4fb"], [1, "#14467a"]], "texttemplate": "%{z}"},
        "hoverongaps": False,
    }
    grid = {"showgrid": False, "dtick": 1, "automargin": True}
    return {"data": [trace], "layout": {"xaxis": grid, "yaxis": grid | {"autorange": "reversed"}}}
