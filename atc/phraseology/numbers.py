"""Joins spoken and written digits into one token a number, whose value is like "132.7"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .tokens import NUMBER, Token, words
from .values import is_airband

_SCALES = {"times_ten": 10, "hundred": 100, "thousand": 1000, "myriad": 10000}
_REPEATS = {"double": 2, "triple": 3}
_NUMERALS = {NUMBER, "point", *_SCALES}
# How many digits follow each word: this parts run-together values and mends a split span.
_WIDTHS = {"flight_level": 3, "level": 3, "heading": 3, "speed": 3, "runway": 2}
_WIDTHS |= dict.fromkeys(["squawk", "qnh", "qfe", "altimeter"], 4)
_BEFORE_FREQUENCY = words("contact unit frequency centre")
_COUNTED = words("measure departure arrival")
_APPROACHES = words("ils rnav visual approach")
_LONGEST = 24


def with_numbers(tokens: list[Token]) -> list[Token]:
    tokens = list(_plain_digits(tokens))
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        if not _starts_number(tokens, at):
            result.append(tokens[at])
            at += 1
            continue
        run = _run(tokens, at)
        following = tokens[at + len(run) : at + len(run) + 1]
        counts = any(token.word in _COUNTED and not token.pause for token in following)
        run = _first_number(run, result[-4:], counts)
        raw = " ".join(token.raw for token in run)
        result.append(replace(run[0], word=NUMBER, value=_digits(run), end=run[-1].end, raw=raw))
        at += len(run)
    return result


def _plain_digits(tokens: list[Token]) -> Iterator[Token]:
    """Rewrites the words that are digits only beside digits: "oh", "triple", "a buck"."""
    edge = Token("", "", 0, 0)
    padded = [edge, *tokens, edge]
    for before, token, after in zip(padded, tokens, padded[2:], strict=False):
        follows = before.word in (NUMBER, "point", "oh") and not token.pause
        leads = after.word in (NUMBER, "oh") and not after.pause
        letter_o = token.raw == "o" and follows and leads and after.raw.isalpha()
        if letter_o or (token.word == "oh" and (follows or (leads and token.label))):
            yield replace(token, word=NUMBER, value="0")
        elif token.word == "buck" and leads:
            yield replace(token, word=NUMBER, value="1")
        elif token.word in _REPEATS and leads:
            digit = after.value if after.word == NUMBER else "0"
            yield from [replace(token, word=NUMBER, value=digit)] * (_REPEATS[token.word] - 1)
        elif not (token.raw == "and" and before.word in _SCALES and leads and _is_tens(after)):
            yield token


def _is_tens(token: Token) -> bool:
    return token.word == NUMBER and len(token.value) == 2 and token.raw.isalpha()


def _starts_number(tokens: list[Token], at: int) -> bool:
    if tokens[at].word != "point":
        return tokens[at].word in (NUMBER, "hundred", "thousand", "times_ten")
    return at + 1 < len(tokens) and tokens[at + 1].word == NUMBER and not tokens[at + 1].pause


def _run(tokens: list[Token], at: int) -> list[Token]:
    run = [tokens[at]]
    for token in tokens[at + 1 : at + _LONGEST]:
        in_callsign = token.label == "CALLSIGN"
        if token.word not in _NUMERALS or in_callsign != (run[0].label == "CALLSIGN"):
            break
        if (token.pause and not _spelt_with_commas(run, token)) or _written_apart(run[-1], token):
            break
        run.append(token)
    while len(run) > 1 and run[-1].word == "point":
        run.pop()
    return run


def _spelt_with_commas(run: list[Token], token: Token) -> bool:
    """Speech recognisers write "two, seven, zero"."""
    singles = all(len(each.value) == 1 for each in [*run, token])
    return singles and token.span == run[0].span >= 0 and all(each.pause for each in run[1:])


def _written_apart(left: Token, right: Token) -> bool:
    if left.word != NUMBER or right.word != NUMBER or is_airband(left.value):
        return False
    return len(left.value) > 2 or len(right.value) > 2


def _first_number(run: list[Token], before: list[Token], counts: bool) -> list[Token]:
    """`counts`: the run ends in a count of its own, as in "heading two four zero five miles"."""
    if run[0].label == "CALLSIGN":
        return run
    cue = next((token.word for token in reversed(before) if token.word not in ("filler", "to")), "")
    below_1000 = cue in ("qnh", "qfe") and run[0].value.startswith("9")
    width = 3 if below_1000 else _WIDTHS.get(cue, 0)
    cleared = cue in _APPROACHES and any(token.word == "cleared" for token in before)
    if cleared and not is_airband(_digits(run)[:3]):
        width = _WIDTHS["runway"]
    wants_frequency = any(token.word in _BEFORE_FREQUENCY for token in before)
    for length, (left, right) in enumerate(pairwise(run), 1):
        if left.span != right.span and not _mends(run, length, width, wants_frequency):
            run = run[:length]
            break
    for length in range(1, len(run)):
        full = counts and run[length].word == NUMBER and len(_digits(run[:length])) == width
        if full or _ends_value(run[:length], run[length:], width):
            return run[:length]
    return run


def _mends(run: list[Token], length: int, width: int, wants_frequency: bool) -> bool:
    """Whether a span boundary falls inside one number, and so is the tagger's mistake."""
    left, right = run[length - 1], run[length]
    if right.word != NUMBER or left.word == "point":
        return right.word != "point" or "." not in _digits(run[:length])
    rest = [token for token in run[length:] if token.span == right.span]
    head, joined = _digits(run[:length]), _digits(run[:length] + rest)
    if left.word == "thousand":
        return [token.word for token in rest] == [NUMBER, "hundred"]
    if "myriad" in [token.word for token in run[:length][-2:]]:  # 一万零, then 七百
        return any(token.word in _SCALES for token in rest)
    if "." in head:
        return len(rest) == 1 and len(joined.partition(".")[2]) <= 3
    if is_airband(joined.partition(".")[0]) and len(head) < 3:
        return wants_frequency or "." in joined or len(joined) == width
    return len(joined) == width or (wants_frequency and is_airband(head) and len(joined) <= 6)


def _ends_value(head: list[Token], rest: list[Token], width: int) -> bool:
    """Whether two values were run together at this place."""
    if rest[0].word != NUMBER:
        return rest[0].word == "point" and any(token.word == "point" for token in head)
    if _is_tens(head[-1]) and head[-1].value >= "20" and len(rest[0].value) == 1:
        return False
    ahead = [token.word for token in rest[:4]]
    if head[-1].word in _SCALES:
        scales = ahead[1 : 3 if rest[0].value == "0" else 2]  # 一万零七百 has a zero first
        smaller = any(_SCALES.get(word, 10**6) < _SCALES[head[-1].word] for word in scales)
        last_two_digits = len(_digits(rest)) <= 2 and (_is_tens(rest[0]) or rest[0].value == "0")
        return not (smaller or len(rest) == 1 or last_two_digits) or len(rest[0].value) > 2
    said = _digits(head)
    if "." in said:
        fraction = len(said.partition(".")[2])
        return fraction >= 3 or (fraction > 0 and ahead[1:2] == ["thousand"])
    starts_altitude = "thousand" in ahead[1:3] and (ahead[1] != NUMBER or rest[0].value == "1")
    starts_frequency = "point" in ahead[1:] and is_airband(_digits(rest).partition(".")[0])
    if len(said) >= 2 and (starts_altitude or starts_frequency):
        return True
    return len(said) == width and len(_digits(rest)) >= 3 and "point" not in ahead[:3]


def _digits(run: list[Token]) -> str:
    for index, token in enumerate(run):
        if token.word == "point":
            return f"{_digits(run[:index])}.{_digits(run[index + 1 :])}"
    if any(token.word in _SCALES for token in run):
        return str(_scaled(run))
    digits = ""
    for index, token in enumerate(run):
        before = run[index - 1]
        fills_tens = index and _is_tens(before) and before.value >= "20" and len(token.value) == 1
        # "Thirty two" is 32, but "twenty oh six" is 2006.
        digits = (digits[:-1] if fills_tens and token.value != "0" else digits) + token.value
    return digits


def _scaled(run: list[Token]) -> int:
    total, scale = 0, 1
    group: list[Token] = []
    for token in run:
        if token.word in _SCALES:
            scale = _SCALES[token.word]
            total += int(_digits(group)[:6] or 1) * scale
            group = []
        else:
            group.append(token)
    last = _digits(group)[:6]
    # 五千四 and "four thousand five" leave out "hundred"; "one thousand five" may be a pressure.
    if len(last) == 1 and (run[0].chinese or (scale == 1000 and total > 1000)):
        return total + int(last) * scale // 10
    return total + int(last or 0)
