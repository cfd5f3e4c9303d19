import pytest

from atc.phraseology import Airlines, callsign_of, normal_callsign, same_aircraft

from .marked import said


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("Speedbird two one", "BAW21"),
        ("speed bird 21 heavy", "BAW21"),
        ("baw21", "BAW21"),
        ("BAW 21", "BAW21"),
        ("Delta eighty nine", "DAL89"),
        ("united twenty oh six", "UAL2006"),
        ("c s a six three one", "CSA631"),
        ("air india triple two", "AIC222"),
        ("jet two eight one quebec", "EXS81Q"),
        ("Widerøe 613", "WIF613"),
        ("国航幺两洞拐", "CCA1207"),
        ("九元1051", "JYH1051"),
        ("西藏航9857", "TBA9857"),
        ("N123AB", "N123AB"),
        ("n512ft", "N512FT"),
        ("november one two three alpha bravo", "N123AB"),
        ("Cessna three alpha bravo", "3AB"),
        ("G-ABCD", "GABCD"),
        ("gabcd", "GABCD"),
        ("D-EMRT", "DEMRT"),
        ("OK-ABC", "OKABC"),
        ("PH-TOM", "PHTOM"),
        ("S-WA", "SWA"),
        ("G-ER", "GER"),
        ("delta echo mike romeo tango", "DEMRT"),
        ("B-9431", "B9431"),
        ("Purdue 14", "PURDUE 14"),
        ("", ""),
        ("?!", ""),
    ],
)
def test_normal_form(text, normal):
    assert normal_callsign(text) == normal
    assert normal_callsign(normal) == normal


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("N123AB", "3AB", True),
        ("N123AB", "N3AB", True),
        ("GABCD", "GCD", True),
        ("RYR52K", "52K", True),
        ("KAL017", "KAL17", True),
        ("PURDUE 14", "14", True),
        ("BAW21", "BAW121", False),
        ("BAW21", "DLH21", False),
        ("CSN303", "CSC303", False),
        ("N123AB", "N453AB", False),
        ("GABCD", "GCE", False),
        ("", "", False),
    ],
)
def test_same_aircraft(a, b, same):
    assert same_aircraft(a, b) is same
    assert same_aircraft(b, a) is same


@pytest.mark.parametrize(
    "marked",
    [
        "{C|ryanair five} two kilo {A|climb}",
        "{C|ryanair} {O|five two kilo} {A|climb}",
        "{C|ryanair five} {C|two kilo}",
        "{A|climbing} ryanair five two kilo",
        "{C|ryanair six correction ryanair five two kilo}",
    ],
)
def test_a_badly_tagged_callsign_is_mended(marked):
    assert callsign_of(said(marked)) == "RYR52K"


def test_a_school_adds_its_own_names():
    airlines = Airlines.built_in().extended([("pdu", "Purdue")])
    assert normal_callsign("Purdue 14", airlines) == "PDU14"
    assert {"Purdue", "Speedbird", "国航"} <= set(airlines.names())
    assert "Purdue" not in Airlines.built_in().names()


def test_every_name_in_the_table_resolves():
    airlines = Airlines.built_in()
    for name in airlines.names():
        assert normal_callsign(f"{name} 123") == f"{airlines.designator(name)}123", name
