"""Dates as people and spreadsheets spell them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from dateutil.parser import parserinfo

Order = Literal["day", "month"]
Readings = dict[Order, date]  # By which comes first. Empty for a date that does not exist.

_WORDS = parserinfo()
_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d:?\d\d)?$", re.I)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_SERIAL = re.compile(r"([3-6]\d{4})(\.0+)?")  # A spreadsheet's count of days: 1982 to 2091.
_FILLERS = ("st", "nd", "rd", "th", "of", "the", "年", "月", "日", "년", "월", "일")


def _parts(text: str) -> tuple[list[str], int | None] | None:
    """Its numbers, and the month if that is a word."""
    numbers, month = [], None
    for token in re.findall(r"[0-9]+|[^\W\d_]+", text):
        if token.isascii() and token.isdigit():
            numbers.append(token)
        elif found := _WORDS.month(token):
            month = found
        elif token.lower() not in _FILLERS and _WORDS.weekday(token) is None:
            return None
    is_complete = len(numbers) == (2 if month else 3) and max(map(len, numbers)) <= 4
    return (numbers, month) if is_complete else None


def readings(cell: str, this_year: int) -> Readings | None:
    """None for what does not look like a date at all."""
    text = _TIME.sub("", unicodedata.normalize("NFKC", cell[:80]).strip(" '=\""))
    if found := _SERIAL.fullmatch(text):
        return dict.fromkeys(("day", "month"), date(1899, 12, 30) + timedelta(int(found[1])))
    parts = _parts(" ".join(found.groups()) if (found := _COMPACT.fullmatch(text)) else text)
    if parts is None:
        return None
    numbers, month = parts
    year_first = len(numbers[0]) == 4
    year, values = numbers.pop(0 if year_first else -1), [*map(int, numbers)]
    if month or year_first:
        sure = (month, values[0]) if month else (values[0], values[1])
        orders = {"day": sure, "month": sure}
    else:
        orders = {"day": (values[1], values[0]), "month": (values[0], values[1])}
    full_year = int(year) + (2000 if len(year) == 2 else 0)
    # Far from now, two digits at the end are more likely the day of a date like 27-03-01.
    if not (-10 <= full_year - this_year <= 50 if len(year) == 2 else 1900 <= full_year <= 9000):
        return {}
    result: Readings = {}
    for order in ("day", "month"):
        with suppress(ValueError):
            result[order] = date(full_year, *orders[order])
    if "day" in result and re.search(r"\d\.\s?\d+\.", text):  # Dots go with the day first.
        return dict.fromkeys(("day", "month"), result["day"])
    return result


def is_weekday(cell: str) -> bool:
    return _WORDS.weekday(cell) is not None
