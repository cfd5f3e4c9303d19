import time

from atc.phraseology import follow_conversation

from .marked import said

CLIMB = "{C|Speedbird 21}, {A|climb} {O|FL240}"
CLIMBING = "{A|Climbing} {O|FL240}, {C|Speedbird 21}"
TURN = "{C|Ryanair 52K}, {A|turn left} {O|heading 090}"
TURNING = "{A|Left} {O|090}, {C|52K}"


def follow(*lines):
    return follow_conversation([said(line) for line in lines])


def outcomes(*lines):
    exchanges = follow(*lines).exchanges
    return [(each.instruction, each.readback, each.check.verdict) for each in exchanges]


def test_readbacks_are_found_among_other_traffic():
    lines = [CLIMB, "{U|London}, {C|Easy 7}, {A|passing} {O|FL240}", TURN, CLIMBING, TURNING]
    conversation = follow(*lines)
    assert conversation.roles == ["controller", "pilot", "controller", "pilot", "pilot"]
    assert conversation.callsigns == ["BAW21", "EZY7", "RYR52K", "BAW21", "RYR52K"]
    assert outcomes(*lines) == [(0, 3, "correct"), (2, 4, "correct")]


def test_a_readback_that_opens_with_its_callsign_is_the_pilots():
    lines = [said(CLIMB), said(CLIMB, role_hint="controller")]
    assert follow_conversation([*lines[:1], said(CLIMB)]).roles == ["controller", "pilot"]
    assert follow_conversation(lines).roles == ["controller", "controller"]


def test_a_stated_role_stands_and_a_hint_can_be_overruled():
    lines = [said(CLIMB), said(CLIMBING, role_hint="controller"), said(TURN, role="pilot")]
    assert follow_conversation(lines).roles == ["controller", "pilot", "pilot"]


def test_a_readback_with_no_callsign():
    assert outcomes(CLIMB, "{O|FL250}") == [(0, 1, "error")]
    assert follow(CLIMB, "{O|FL240}").callsigns == ["BAW21", "BAW21"]


def test_a_readback_under_a_similar_callsign():
    (exchange,) = follow(CLIMB, "{A|Climbing} {O|FL240}, {C|Speedbird 12}").exchanges
    assert exchange.callsign == "BAW21"
    assert [finding.kind for finding in exchange.check.findings] == ["wrong_callsign"]


def test_a_bare_acknowledgement_misses_the_items():
    assert outcomes(CLIMB, "Roger, {C|Speedbird 21}") == [(0, 1, "error")]


def test_after_say_again_only_the_repeat_counts():
    lines = [CLIMB, "{A|Say again}, {C|Speedbird 21}", CLIMB, CLIMBING]
    assert outcomes(*lines) == [(2, 3, "correct")]


def test_a_correction_is_a_new_exchange_and_the_error_stays():
    lines = [CLIMB, "{O|FL250}, {C|Speedbird 21}", "Negative, {O|FL240}", CLIMBING]
    assert outcomes(*lines) == [(0, 1, "error"), (2, 3, "correct")]
    assert {exchange.callsign for exchange in follow(*lines).exchanges} == {"BAW21"}


def test_an_unanswered_instruction_is_unsure():
    assert outcomes(CLIMB, TURN, TURNING) == [(0, None, "unsure"), (1, 2, "correct")]


def test_a_request_is_not_a_readback():
    assert outcomes(CLIMB, "{C|Speedbird 21}, {A|request} {O|direct LANUX}") == [
        (0, None, "unsure")
    ]


def test_one_readback_answers_two_instructions():
    squawk = "{C|Speedbird 21}, {A|squawk} {O|4521}"
    both = "{O|FL240}, {O|4521}, {C|Speedbird 21}"
    assert outcomes(CLIMB, squawk, both) == [(0, 2, "correct"), (1, 2, "correct")]


def test_a_shared_short_form_goes_to_the_nearest_aircraft():
    lines = ["{C|N123AB}", "{C|Cessna 3AB}", "hello", "hello", "{C|N453AB}", "{C|3AB}"]
    assert follow(*lines).callsigns == ["N123AB", "N123AB", "", "", "N453AB", "N453AB"]


def test_a_long_transcript_is_quick():
    lines = [line.replace("21", str(n)) for n in range(100, 2600) for line in (CLIMB, CLIMBING)]
    started = time.process_time()
    conversation = follow(*lines)
    assert time.process_time() - started < 20
    assert [exchange.check.verdict for exchange in conversation.exchanges] == ["correct"] * 2500
