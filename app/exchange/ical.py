"""Upcoming firings as an iCalendar file."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256

from icalendar import Calendar, Event

_LENGTH = timedelta(minutes=5)  # Some calendars hide an event that takes no time.


def write_ics(firings: Iterable[tuple[str, str, datetime]], now: datetime) -> bytes:
    """Each firing has a name, its rhythm in words, and an instant in UTC."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Tickwell//Firings//EN")
    calendar.add("x-wr-calname", "Tickwell")
    for name, words, at in firings:
        event = Event()
        # The same in every export, so that importing a later one makes no duplicates.
        event.add("uid", f"{at:%Y%m%dT%H%M%SZ}-{sha256(name.encode()).hexdigest()[:16]}@tickwell")
        event.add("dtstamp", now)
        event.add("dtstart", at)
        event.add("dtend", at + _LENGTH)
        event.add("summary", name)
        event.add("description", words)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return calendar.to_ical()
