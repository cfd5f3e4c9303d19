"""Reads a string of digits as a value of a given type, or as None where it cannot be one."""

import re
from collections.abc import Callable

from .records import Command, Value

Measured = tuple[Value, str]
_UNREADABLE: Measured = (None, "")
# China's levels above 10,000 m, said without their hundreds: 幺洞拐.
_HIGH_METRIC_LEVELS = {101, 104, 107, 110, 113, 116, 119, 122, 125, 131, 137, 143, 149}


def read_value(type_: str, digits: str, unit: str = "") -> Measured:
    """The normal value and its unit. `unit` is the one said or implied, if any."""
    if not re.fullmatch(r"\d{0,6}(\.\d{1,3})?", digits) or not digits:
        return _UNREADABLE
    return _READERS[type_](digits, unit)


def is_airband(megahertz: str) -> bool:
    return len(megahertz) == 3 and "118" <= megahertz <= "136"


def describe(command: Command) -> str:
    """A value as a finding shows it: "climb FL240", "left 090"."""
    if not command.readable:
        return command.text
    value = f"{command.value}"
    if command.type == "heading" and isinstance(command.value, int):
        value = f"{command.value:03}"
    elif command.unit in ("FL", "Mach"):
        value = f"FL{command.value:03}" if command.unit == "FL" else f"Mach {value}"
    elif command.unit:
        value = f"{command.value:.2f}" if command.unit == "inHg" else value
        value += f" {command.unit}"
    qualifier = "" if command.type == "frequency" else command.qualifier
    return " ".join(filter(None, [qualifier, value, command.limit])) or command.text


def _within(digits: str, low: int, high: int, unit: str) -> Measured:
    return (int(digits), unit) if digits.isdigit() and low <= int(digits) <= high else _UNREADABLE


def _altitude(digits: str, unit: str) -> Measured:
    if re.fullmatch(r"1?\d\.5", digits) and unit in ("", "ft"):  # American: "four point five"
        return int(float(digits) * 1000), "ft"
    if not digits.isdigit():
        return _UNREADABLE
    number = int(digits)
    if unit == "m" and (number in _HIGH_METRIC_LEVELS or len(digits) == 2):
        return number * 100, unit
    if unit == "FL" or (not unit and len(digits) <= 3 and number < 500):
        # Levels are assigned in fives, though any may be passed; "one six" has lost a digit.
        plausible = number % 5 == 0 or (unit and len(digits) == 3)
        return _within(digits, 10, 660, "FL") if plausible else _UNREADABLE
    return _within(digits, 10, 60000, unit or "ft") if number % 10 == 0 else _UNREADABLE


def _heading(digits: str, unit: str) -> Measured:
    return _within(digits, 1, 360, "deg") if len(digits) in (2, 3) else _UNREADABLE


def _speed(digits: str, unit: str) -> Measured:
    if (unit == "Mach" or "." in digits) and (mach := re.fullmatch(r"0?\.?([3-9]\d?)0?", digits)):
        return float(f"0.{mach[1]}"), "Mach"
    return _UNREADABLE if unit == "Mach" else _within(digits, 40, 999, unit or "kt")


def _runway(digits: str, unit: str) -> Measured:
    valid = len(digits) <= 2 and _within(digits, 1, 36, "")[0]
    return (digits.zfill(2), "") if valid else _UNREADABLE


def _squawk(digits: str, unit: str) -> Measured:
    return (digits, "") if re.fullmatch("[0-7]{4}", digits) else _UNREADABLE


def _pressure(digits: str, unit: str) -> Measured:
    plain = digits.replace(".", "")
    if unit == "inHg" and len(plain) == 3:  # American pilots drop the first digit
        plain = ("2" if plain[0] in "89" else "3") + plain
    if len(plain) == 4 and "2750" <= plain <= "3150":
        return int(plain) / 100, "inHg"
    return _within(digits, 900, 1070, "hPa")


def _frequency(digits: str, unit: str) -> Measured:
    whole, point, fraction = digits.partition(".")
    if not point:
        cut = 3 if is_airband(digits[:3]) else 2
        whole, fraction = digits[:cut], digits[cut:]
        if cut == 2 and not fraction:
            return _UNREADABLE
    whole = f"1{whole}" if len(whole) == 2 else whole  # every VHF channel starts with 1
    military = bool(point) and len(whole) == 3 and "225" <= whole <= "399"
    if not (is_airband(whole) or military) or len(fraction) > 3:
        return _UNREADABLE
    return f"{whole}.{fraction.rstrip('0') or '0'}", "MHz"


_READERS: dict[str, Callable[[str, str], Measured]] = {
    "altitude": _altitude,
    "transition_level": _altitude,
    "vertical_rate": lambda digits, unit: _within(digits, 100, 9000, "ft/min"),
    "heading": _heading,
    "turn": lambda digits, unit: _within(digits, 1, 180, "deg"),
    "speed": _speed,
    "runway": _runway,
    "squawk": _squawk,
    "pressure": _pressure,
    "frequency": _frequency,
    "number": lambda digits, unit: (digits, ""),
}
NUMERIC_TYPES = frozenset(_READERS)
