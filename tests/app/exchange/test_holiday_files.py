import json
import random

import pytest

from support import SHARED
from tickwell.app.exchange.holidays.files import read_holidays
from tickwell.app.exchange.holidays.from_csv import AmbiguousDates
from tickwell.models.errors import InputError
from tickwell.ui.cli.main import main

BOTH = {"2027-03-01": "Spring day", "2027-12-24": "Heiligabend"}


@pytest.fixture
def read(tmp_path):
    def read(content, order=None):
        path = tmp_path / "holidays"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        events = read_holidays(path, 2027, order)
        return {str(off.date): off.name for off in events.days_off(events.dates)}

    return read


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01,Spring day\n2027-12-24,Heiligabend",
        "\ufeffsep=;\r\nFeiertage 2027;\r\n;\r\nDatum;Name\r\n"
        "01.03.2027;Spring day\r\n24.12.2027;Heiligabend\r\n",
        "Exported,2026-11-30\nName,Date\nSpring day,3/1/27\n,\nHeiligabend,12/24/27\n",
        "Day\tWhen\tWhat\nMon\t1 Mar 2027\tSpring day\nFri\t24-Dec-27\tHeiligabend",
        '"Monday, March 1st, 2027",Spring day\n"Friday, December 24, 2027",Heiligabend',
        "March 1, 2027|Spring day\nDecember 24, 2027|Heiligabend\nSource: the office",
        "Country,Date,Holiday\nDE,20270301,Spring day\nDE,2027/12/24 00:00:00,Heiligabend",
        "# ours\n2027-03-01 Spring day\n2027年12月24日 Heiligabend",
        "date,name\n46447,Spring day\ndate,name\n46745,Heiligabend",
        "1/3/2027,Spring day\r24/12/2027,Heiligabend",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(text) == BOTH


def test_a_range_of_days(read):
    found = read("Subject,Start Date,End Date\nClosed,2027-12-30,2028-01-01\nOne,2027-05-01,")
    assert list(found) == ["2027-05-01", "2027-12-30", "2027-12-31", "2028-01-01"]


def test_dates_that_read_both_ways_are_not_guessed(read):
    text = "01/01/2027,New year\n01/03/2027,Spring"
    with pytest.raises(
        AmbiguousDates, match=r"line 2.*1 March 2027 or 3 January 2027.*--day-first"
    ):
        read(text)
    assert list(read(text, "day")) == ["2027-01-01", "2027-03-01"]
    assert list(read(text, "month")) == ["2027-01-01", "2027-01-03"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-02-30,A\n2027-03-01,B", 'line 1: "2027-02-30" is not a date'),
        ("2027-03-01,A\nTBC,B", 'line 2: "TBC" is not a date'),
        ("1 März 2027,A\n1 April 2027,B", 'line 1: "1 März 2027" is not a date'),
        ("Date,Name\nMarch 1,A\n2027-04-01,B", 'line 2: "March 1" is not a date'),
        ("24/12/2027,A\n12/25/2027,B", "line 2: .* with the day first"),
        ("27-03-01,A", "is not a date"),
        ("2027-03-01,2027-03-05,A", "two columns of dates"),
        ("Start,End\n2027-03-05,2027-03-01", "ends before it begins"),
        ("Start,End\n2027-03-05,8027-03-01", "limit of 100,000"),
        ("Name\nChristmas", "holds no date"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def ics(*events):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n"


EVENTS = (
    "UID:a\nSUMMARY:Break\\, long\nDTSTART;VALUE=DATE:20271224\nDTEND;VALUE=DATE:20271226",
    "UID:b\nSUMMARY:Same\nDTSTART;VALUE=DATE:20270101\nDTEND;VALUE=DATE:20270101\nRRULE:",
    "UID:c\nSUMMARY:Friday\nDTSTART;VALUE=DATE:20260402\nRRULE:FREQ=YEARLY;COUNT=3\nEXDATE;VALUE=DATE:20260402",
    "UID:c\nSUMMARY:Friday\nRECURRENCE-ID;VALUE=DATE:20270402\nDTSTART;VALUE=DATE:20270326",
    "UID:d\nSUMMARY:Gone\nSTATUS:CANCELLED\nDTSTART;VALUE=DATE:20270505",
    "UID:e\nSUMMARY:Timed\nDTSTART:20271002T220000Z\nDTEND:20271003T220000Z",
    "UID:f\nSUMMARY:Zoned\nDTSTART;TZID=W. Europe Standard Time:20270601\nDURATION:P1D",
)


def test_the_ways_that_an_ics_file_gives_dates(read):
    assert read(ics(*EVENTS)) == {
        "2027-01-01": "Same",
        "2027-03-26": "Friday",
        "2027-06-01": "Zoned",
        "2027-10-03": "Timed",
        "2027-12-24": "Break, long",
        "2027-12-25": "Break, long",
        "2028-04-02": "Friday",
    }


def test_a_line_folded_inside_a_character(read):
    data = ics("SUMMARY:Fête nationale\nDTSTART:20270714").encode()
    assert read(data.replace(b"\xc3", b"\xc3\r\n\t")) == {"2027-07-14": "Fête nationale"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ics(), "holds no event"),
        (ics("SUMMARY:A\nDTSTART:20270230"), '"A" has'),
        (ics("SUMMARY:A\nDTSTART:20270101T000000\nRRULE:FREQ=SECONDLY"), "within a day"),
        (ics(*EVENTS)[:-30], "not a valid calendar"),
    ],
)
def test_an_ics_file_that_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_no_mangled_file_gives_a_traceback(read):
    chance, refused = random.Random(5), 0
    for whole in [ics(*EVENTS), "Date,End,Name\n1 Mar 2027,2/3/2027,A\n24.12.2027,,B"] * 100:
        start = chance.randrange(len(whole))
        junk = "".join(chance.choices('019:;,="\nT-', k=chance.randrange(3)))
        try:
            read(whole[:start] + junk + whole[start + chance.randrange(6) :])
        except InputError:
            refused += 1
    assert 20 < refused < 180


@pytest.mark.skipif(not SHARED.exists(), reason="needs the public samples")
@pytest.mark.parametrize(
    ("file", "event", "year", "days"),
    [
        ("apple_australia_vtimezone", "Queen's Birthday", 2003, ["06-09"]),
        ("apple_australia_vtimezone", "Australia Day", 2027, ["01-26"]),
        ("apple_australia_vtimezone", "New Year", 1946, []),
        ("apple_us_rrule_duration", "Thanksgiving", 2027, ["11-25"]),
        ("apple_us_rrule_duration", "Martin Luther King, Jr. Day", 2027, ["01-18"]),
        ("apple_us_rrule_duration", "Groundhog Day", 2027, ["02-02"]),
        ("mozilla_argentina_fold_before_colon", "Año Nuevo", 2005, ["01-01"]),
        ("mozilla_argentina_fold_before_colon", "Navidad", 2005, ["12-25"]),
    ],
)
def test_public_calendars(file, event, year, days):
    events = read_holidays(SHARED / "formats" / "public" / "ics" / f"{file}.ics", 2027)
    assert [f"{day:%m-%d}" for day in events.dates[event] if day.year == year] == days


def test_the_command_line_imports_shows_and_schedules_by_it(home, tmp_path, capsys):
    def tickwell(*words, status=0):
        assert main([str(word) for word in words]) == status
        said = capsys.readouterr()
        return said.err if status else said.out

    feed, table = tmp_path / "feed.ics", tmp_path / "days.csv"
    observance = "SUMMARY:Valentine\nDESCRIPTION:Observance\nDTSTART:20270214"
    feed.write_text(ics(observance, *EVENTS[:2]))
    table.write_text("01/03/2027,Spring")
    assert "Left out: Same and Valentine" in tickwell(
        "calendar", "import", "Ours", feed, "--skip", "same"
    )
    assert "--month-first" in tickwell("calendar", "import", "Ours", table, status=2)
    tickwell("calendar", "import", "Ours", table, "--day-first")
    shown = json.loads(tickwell("calendar", "show", "Ours", "--year", 2027, "--json"))
    assert [each["date"] for each in shown] == ["2027-03-01", "2027-12-24", "2027-12-25"]
    assert {"date": "2027-01-06", "name": "Epiphany"} in json.loads(
        tickwell("calendar", "show", "DE-BY", "--year", 2027, "--json")
    )
    (file := tmp_path / "s.toml").write_text('[[schedules]]\nname="S"\nunit="day"\ncalendar="Ours"')
    seen = tickwell("preview", "--file", file, "--after", "2027-02-27T00:00", "--json")
    assert json.loads(seen)[0]["firings"][0].startswith("2027-03-02")
