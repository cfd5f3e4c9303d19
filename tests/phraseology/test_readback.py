import json
from dataclasses import asdict

import pytest

from atc.phraseology import ITEMS, check_readback

from .marked import pairs, said

CLIMB = "{C|Speedbird 21}, {A|climb} {O|FL240}, {A|squawk} {O|4521}"


def findings(instruction, readback, profile="icao"):
    check = check_readback(said(instruction), said(readback), profile)
    return check.verdict, [(finding.kind, finding.item) for finding in check.findings]


@pytest.mark.parametrize(("instruction", "readback", "verdict"), list(pairs()))
def test_verdict(instruction, readback, verdict):
    check = check_readback(said(instruction), said(readback))
    assert check.verdict == verdict, check.findings
    assert {finding.item for finding in check.findings} <= set(check.items) <= set(ITEMS)


def test_a_finding_holds_both_values_and_both_spans():
    instruction, readback = said(CLIMB), said("{A|Climbing} {O|FL250}, {O|4521}, {C|Speedbird 21}")
    check = check_readback(instruction, readback)
    (finding,) = check.findings
    assert (finding.expected, finding.heard) == ("climb FL240", "climb FL250")
    assert instruction.text[slice(*finding.instruction_span)] == "climb FL240"
    assert readback.text[slice(*finding.readback_span)] == "Climbing FL250"
    assert json.loads(json.dumps(asdict(check)))["items"] == ["altitude", "squawk", "callsign"]


@pytest.mark.parametrize(
    ("readback", "verdict", "expected"),
    [
        ("{O|FL240}, {C|Speedbird 21}", "error", [("missing", "squawk")]),
        ("{O|FL240}, {O|4521}, {C|Speedbird 12}", "error", [("wrong_callsign", "callsign")]),
        ("{O|FL240}, {O|squawk 4581}", "error", [("wrong_value", "squawk")]),
        ("{O|heading 240}, {O|4521}", "error", [("wrong_value", "altitude")]),
        ("{O|FL240}, {O|4521}", "correct", []),
        ("{O|FL240}, {O|squawk four five two}", "unsure", [("unreadable", "squawk")]),
        ("{O|FL240}, [unintelligible], {C|Speedbird 21}", "unsure", [("unreadable", "squawk")]),
        ("{O|FL240}, {A|say again} {O|squawk}", "unsure", [("unreadable", "squawk")]),
        ("{O|FL240}, {O|4521}, {C|Speedbird 2}", "unsure", [("unreadable", "callsign")]),
        (
            "{O|FL240}, {O|4521}, {A|cleared for} {O|take-off}",
            "error",
            [("wrong_value", "clearance")],
        ),
    ],
)
def test_kinds_of_finding(readback, verdict, expected):
    assert findings(CLIMB, readback) == (verdict, expected)


@pytest.mark.parametrize(
    ("instruction", "readback"),
    [
        ("{A|climb} {O|flight level} [unintelligible]", "{A|climbing} {O|FL240}"),
        ("{A|line up} {O|runway 27 left}", "{A|lining up} {O|runway 27}"),
        ("{A|direct} {O|LANUX}", "{A|direct} {O|LANUS}"),
        ("lovely weather", "it is"),
    ],
)
def test_what_cannot_be_matched_is_unsure(instruction, readback):
    assert findings(instruction, readback)[0] == "unsure"


def test_the_faa_profile_asks_for_less_but_checks_all_that_is_said():
    assert findings(CLIMB, "{O|FL240}", "faa") == ("correct", [])
    assert findings(CLIMB, "{O|FL240}, {O|4522}", "faa") == ("error", [("wrong_value", "squawk")])
    assert findings(CLIMB, "{O|4521}", "faa") == ("error", [("missing", "altitude")])


def test_an_unknown_profile_is_refused():
    with pytest.raises(ValueError, match="icao, faa"):
        findings(CLIMB, CLIMB, "easa")
