import pytest

from atc.phraseology import commands_of

from .marked import said


def read(marked):
    return [(c.type, c.value, c.unit, c.qualifier) for c in commands_of(said(marked))]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{A|climb and maintain} {O|two thousand five hundred}", ("altitude", 2500, "ft", "climb")),
        ("{A|descend} {O|flight level tree fife zero}", ("altitude", 350, "FL", "descend")),
        ("{A|maintain} {O|9800 m}", ("altitude", 9800, "m", "maintain")),
        ("{A|上升到}{O|一万零}{O|七百米}", ("altitude", 10700, "m", "climb")),
        ("{A|maintain} {O|two fifty or greater}", ("speed", 250, "kt", "maintain")),
        ("{A|turn left} correction {A|right} {O|heading 120}", ("heading", 120, "deg", "right")),
        ("{A|fly} {O|heading two four zero five miles} out", ("heading", 240, "deg", "")),
        ("{A|上升到}{O|五千四}", ("altitude", 5400, "m", "climb")),
        ("{A|上升到}{O|一万零七百米}", ("altitude", 10700, "m", "climb")),
        ("{A|下降到}{O|修正海压幺五}", ("altitude", 1500, "m", "descend")),
        ("{A|turn left} {O|heading zero niner zero}", ("heading", 90, "deg", "left")),
        ("{A|turn right} {O|30 degrees}", ("turn", 30, "deg", "right")),
        ("{A|reduce} {O|speed to 180 knots}", ("speed", 180, "kt", "reduce")),
        ("{O|mach decimal seven eight}", ("speed", 0.78, "Mach", "")),
        ("{O|RWY 4L}", ("runway", "04L", "", "")),
        ("{A|hold short of} {O|runway two two right}", ("hold_short", "22R", "", "")),
        ("{O|跑道幺六右}{A|外等待}", ("hold_short", "16R", "", "")),
        ("{A|taxi via} {O|alpha, bravo two}", ("taxi_route", "A B2", "", "")),
        ("{O|应答机洞幺两拐}", ("squawk", "0127", "", "")),
        ("{A|contact} {O|Brave Control on 118.4}", ("frequency", "118.4", "MHz", "Brave Control")),
        ("{A|联系}{O|北京区调幺三两点两}", ("frequency", "132.2", "MHz", "北京区调")),
        ("{O|ground point seven}", ("frequency", "121.7", "MHz", "ground")),
        ("{O|QNH niner niner eight}", ("pressure", 998, "hPa", "QNH")),
        ("{O|altimeter two niner niner two}", ("pressure", 29.92, "inHg", "")),
        ("{A|proceed direct to} {O|oscar kilo lima}", ("waypoint", "OKL", "", "direct")),
        ("{O|baltu seven foxtrot departure}", ("route", "BALTU7F", "", "departure")),
        ("{A|cleared for} {O|i l s zulu approach}", ("approach", "ILS Z", "", "")),
        ("{A|可以}{O|起飞}", ("clearance", "take-off", "", "")),
        ("{A|turn left} {O|heading 120}, correction, {O|110}", ("heading", 110, "deg", "left")),
    ],
)
def test_one_command(marked, expected):
    assert read(marked) == [expected]


@pytest.mark.parametrize(
    "form",
    [
        "132.7",
        "one three two decimal seven zero",
        "one thirty two seven",
        "1-3-2-7",
        "three two seven",
        "132,700",
        "１３２．７",
        "one, three, two, seven",
    ],
)
def test_one_frequency_in_many_forms(form):
    assert read(f"{{A|contact}} {{O|tower {form}}}") == [("frequency", "132.7", "MHz", "tower")]


def test_commands_come_in_order_with_their_text():
    utterance = said(
        "🛬 {C|Delta 12 heavy}, {O|wind 360 at 7}, {O|runway 34 left}, {A|cleared to} {O|land}"
    )
    commands = commands_of(utterance)
    assert [command.value for command in commands] == ["DAL12", "34L", "land"]
    assert [utterance.text[command.start : command.end] for command in commands] == [
        "Delta 12 heavy",
        "runway 34 left",
        "cleared to land",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "{O|heading four two zero}",
        "{A|squawk} {O|4581}",
        "{A|climb} {O|flight level one six}",
        "{A|contact} {O|tower one four two decimal five}",
        "{O|QNH} [unintelligible]",
    ],
)
def test_a_value_that_cannot_be_read_is_not_guessed(marked):
    assert [(each.value, each.readable) for each in commands_of(said(marked))] == [(None, False)]


@pytest.mark.parametrize(
    "marked",
    [
        "{O|wind two five zero degrees one eight knots gusting two six}",
        "{O|traffic two o'clock five miles flight level two four zero}",
        "{O|number two} in {O|ten minutes}",
        "{O|runway visual range five five zero metres}",
        "moderate turbulence at flight level two two zero",
        "traffic is a boeing seven three seven at flight level three four zero",
        "{O|one more departure from the crossing runway}",
    ],
)
def test_information_is_not_a_command(marked):
    assert read(marked) == []


def test_a_mood_tells_an_order_from_other_talk():
    marked = "{A|passing} {O|FL120} {A|climbing} {O|FL200}, {A|request} {O|FL340}"
    assert [each.mood for each in commands_of(said(marked))] == ["passing", "", "request"]


@pytest.mark.parametrize(
    "marked",
    [
        "turn left heading two seven zero descend four thousand feet",
        "{O|turn left heading two seven zero descend four thousand feet}",
        "{A|turn left} {O|heading two} {O|seven zero} {A|descend} {O|four} {O|thousand feet}",
    ],
)
def test_faulty_spans_are_tolerated(marked):
    assert read(marked) == [("heading", 270, "deg", "left"), ("altitude", 4000, "ft", "descend")]
