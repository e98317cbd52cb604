"""Holidays from an .ics file."""

import re
from datetime import date, datetime, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from ....models.errors import InputError
from .events import Events

YEARS_AHEAD = 30  # For an event that repeats without end.
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


def _span(start: date, end: date) -> tuple[date, date]:
    """An event's first and last date. Its end is exclusive."""
    if not (isinstance(start, datetime) and isinstance(end, datetime)):
        return start, max(start, end - _DAY)
    days = round((end - start) / _DAY)
    if days and abs(end - start - days * _DAY) <= _HOUR:  # Whole days, written in another zone.
        first = (start + 12 * _HOUR).date()
        return first, first + (days - 1) * _DAY
    return start.date(), max(start, end - timedelta(seconds=1)).date()


def _check(event: Any) -> None:
    name = event.get("SUMMARY", "an event")
    if "DTSTART" not in event:
        raise InputError(f'"{name}" has no date')
    for key, cause in event.errors:
        if key in ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"):
            raise InputError(f'"{name}" has a {key} that cannot be read: {cause}')
    for rule in event.rrules:
        if {"BYHOUR", "BYMINUTE", "BYSECOND"} & set(rule) or re.search(
            "HOURLY|MINUTELY|SECONDLY", str(rule.get("FREQ"))
        ):
            raise InputError(f'"{name}" repeats within a day, so it is no holiday')
        # python-dateutil gives wrong dates for these two.
        is_mixed = len({len(day) > 2 for day in rule.get("BYDAY", ())}) > 1
        if is_mixed or ("BYSETPOS" in rule and "WEEKLY" in rule["FREQ"]):
            raise InputError(f'"{name}" repeats by a rule that is not supported; list its dates')


def _occurrences(text: str, this_year: int) -> Any:
    calendars = icalendar.Calendar.from_ical(re.sub(r"(?mi)^RRULE:\s*?\n", "", text), multiple=True)
    if not calendars:
        raise ValueError("it ends before END:VCALENDAR")
    for calendar in calendars:
        listed: list[Any] = calendar.walk("VEVENT")
        for event in listed:
            _check(event)
        names = {event.get("UID"): event["SUMMARY"] for event in listed if "SUMMARY" in event}
        for event in (each for each in listed if "RECURRENCE-ID" in each):
            event.setdefault("SUMMARY", names.get(event.get("UID"), ""))
        starts = [event["DTSTART"].dt.year for event in listed]
        query = recurring_ical_events.of(calendar)
        end = max(this_year + YEARS_AHEAD, *starts, 0) + 1
        # A decade at a time, so that the limit on dates stops a huge one early.
        for year in range(max(min(starts, default=end) - 1, 1900), end, 10):
            yield from query.between(date(year, 1, 1), date(min(year + 10, end), 1, 1))


def read_ics(text: str, this_year: int) -> Events:
    events, days_off = Events(), set()
    try:
        for event in _occurrences(text, this_year):
            if str(event.get("STATUS", "")).upper() != "CANCELLED":
                name = " ".join(str(event.get("SUMMARY", "")).split())
                events.add(name, *_span(event["DTSTART"].dt, event["DTEND"].dt))
                if not str(event.get("DESCRIPTION", "")).startswith("Observance"):
                    days_off.add(name)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"is not a valid calendar: {str(error)[:200]}") from None
    events.observances = events.dates.keys() - days_off
    return events
