"""What pages call each readback item."""

from django.utils.translation import gettext_lazy as _

ITEM_NAMES = {
    "callsign": _("Callsign"),
    "altitude": _("Altitude"),
    "transition_level": _("Transition level"),
    "vertical_rate": _("Vertical rate"),
    "heading": _("Heading"),
    "turn": _("Turn"),
    "direction": _("Direction"),
    "speed": _("Speed"),
    "runway": _("Runway"),
    "clearance": _("Clearance"),
    "hold_short": _("Hold short"),
    "taxi_route": _("Taxi route"),
    "stand": _("Stand"),
    "circuit": _("Circuit"),
    "squawk": _("Squawk"),
    "frequency": _("Frequency"),
    "pressure": _("Pressure"),
    "waypoint": _("Waypoint"),
    "route": _("Route"),
    "destination": _("Destination"),
    "approach": _("Approach"),
    "information": _("Information"),
    "number": _("Number"),
}
