"""Reading a holiday file. Its kind is told from its content."""

import re
from pathlib import Path

from ....models.errors import InputError, within
from ..text import decode, read_bytes
from .dates import Order
from .events import Events
from .from_csv import read_csv


def _unfolded(data: bytes) -> bytes:
    """An .ics line may be folded in the middle of a character."""
    return re.sub(rb"\r?\n[ \t]", b"", data) if b"BEGIN:VCALENDAR" in data[:200].upper() else data


def read_holidays(path: Path, this_year: int, order: Order | None = None) -> Events:
    with within(str(path)):
        text = decode(_unfolded(read_bytes(path))).replace("\r\n", "\n").replace("\r", "\n")
        if text.lstrip()[:15].upper() == "BEGIN:VCALENDAR":
            from .from_ics import read_ics

            events = read_ics(text.lstrip(), this_year)
        else:
            events = read_csv(text, this_year, order)
        if not events.dates:
            raise InputError("holds no event")
        return events
