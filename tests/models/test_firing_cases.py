"""Worked cases from an independent reference."""

import json
from datetime import datetime
from itertools import islice
from pathlib import Path

import pytest

from tickwell.app.exchange.tables import read_table
from tickwell.models.document import Document
from tickwell.models.references import DocumentShelf, schedule_timetable
from tickwell.models.schedule import Schedule
from tickwell.models.timetable import check_timetable
from tickwell.models.words import schedule_words

CASES = json.loads(Path(__file__).with_name("firings.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["what"])
def test_firings(case):
    timetable = schedule_timetable(
        DocumentShelf(Document()), read_table(case["schedule"], Schedule)
    )
    check_timetable(timetable)
    firings = timetable.firings(datetime.fromisoformat(case["after"]))
    found = islice(firings, len(case["firings"]) or 1)
    assert [firing.at.astimezone(timetable.zone).isoformat() for firing in found] == case["firings"]
    assert schedule_words(timetable)
