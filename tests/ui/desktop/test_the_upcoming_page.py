from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.cards import rows_of, turn_to
from support.definitions import HOURLY, workflow
from support.gui import click, settle, words_in

TOKYO = '{ unit = "week", weekdays = ["tue"], start = "07:00", timezone = "Asia/Tokyo" }'


@pytest.fixture
def page(window, world):
    world.load(
        workflow(TOKYO, "Tokyo")
        + workflow(HOURLY, "Hourly")
        + workflow(name="Off", top="enabled = false")
    )
    return turn_to(window, "upcoming")


def test_the_agenda_is_on_your_clock_and_folds_what_repeats(page):
    rows = rows_of(page.agenda)
    assert [(row[0], row[2], row[4]) for row in rows[:3]] == [
        ("Today", "Hourly", "15 times"),
        ("", "Tokyo", ""),
        ("Tomorrow", "Hourly", "24 times"),
    ]
    assert len(rows) == 14 + 2


def test_a_month_counts_the_short_day_and_a_click_opens_the_agenda(window, page):
    click(page, "Month")
    settle(window.backend)
    assert (min(page.grid.days), max(page.grid.days)) == (date(2027, 3, 1), date(2027, 4, 4))
    assert [entry.count for entry in page.grid.days[date(2027, 3, 28)]] == [23]
    assert [entry.count for entry in page.grid.days[date(2027, 3, 29)]] == [
        24
    ]  # Tokyo's is at 00:00.
    spot = page.grid.box_of(date(2027, 3, 30)).center()
    QTest.mouseClick(page.grid, Qt.MouseButton.LeftButton, pos=spot)
    settle(window.backend)
    assert {row[2] for row in rows_of(page.agenda)[:2]} == {"Hourly", "Tokyo"}
    assert "30 March to 12 April 2027" in words_in(page)


def test_the_keyboard_walks_from_week_to_week(window, page):
    click(page, "Week")
    settle(window.backend)
    assert not page.earlier.isEnabled()
    QTest.keyClick(page.grid, Qt.Key.Key_Down)
    settle(window.backend)
    assert "8 March to 14 March 2027" in words_in(page)
    assert page.grid.accessibleDescription() == "Mon 8 Mar: 25 firings"
