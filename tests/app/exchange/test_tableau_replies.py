import json

import pytest

from support.exchange import clock_times, only, read, tableau_reply, tableau_schedule, warned
from tickwell.app.actions.importing import import_items

NINE = 'start="09:00:00"'
MONDAY, FRIDAY = 'weekDay="Monday"', 'weekDay="Friday"'


def found(*arguments, timezone="Europe/Berlin", **options):
    return only(tableau_reply(tableau_schedule(*arguments, **options)), timezone=timezone)


@pytest.mark.parametrize(
    ("schedule", "times"),
    [
        (
            ("Hourly", NINE + ' end="10:00:00"', 'minutes="60"'),
            "03-01 09:00,03-01 10:00,03-02 09:00",
        ),
        (
            ("Hourly", NINE + ' end="09:00:00"', 'hours="12"', MONDAY),
            "03-01 09:00,03-01 21:00,03-08 09:00",
        ),
        (
            ("Hourly", 'start="00:00:00" end="00:00:00"', 'hours="12"', FRIDAY),
            "03-05 00:00,03-05 12:00,03-12 00:00",
        ),
        (("Daily", NINE, 'hours="24"', MONDAY, FRIDAY), "03-01 09:00,03-05 09:00,03-08 09:00"),
        (("Weekly", NINE, FRIDAY), "03-05 09:00,03-12 09:00,03-19 09:00"),
        (("Monthly", NINE, 'monthDay="LastDay"'), "03-31 09:00,04-30 09:00,05-31 09:00"),
        (
            ("Monthly", NINE, 'monthDay="15"', 'monthDay="LastDay"'),
            "03-15 09:00,03-31 09:00,04-15 09:00",
        ),
        (("Monthly", NINE, f'monthDay="LastDay" {FRIDAY}'), "03-26 09:00,04-30 09:00,05-28 09:00"),
        (("Monthly", NINE, 'monthDay="Last"', FRIDAY), "03-26 09:00,04-30 09:00,05-28 09:00"),
        (("Monthly", NINE, f'monthDay="Fifth" {MONDAY}'), "03-29 09:00,05-31 09:00,08-30 09:00"),
        (
            ("Monthly", NINE, f'monthDay="Second" {MONDAY}', f'monthDay="First" {FRIDAY}'),
            "03-05 09:00,03-08 09:00,04-02 09:00",
        ),
    ],
)
def test_each_frequency_fires_when_tableau_would(schedule, times):
    assert clock_times(found(*schedule), 3) == times.split(",")


@pytest.mark.parametrize(
    ("schedule", "problem"),
    [
        (("Yearly", NINE), "frequency"),
        (("Hourly", NINE), "hours or minutes"),
        (("Hourly", NINE, 'hours="0"'), "hours"),
        (("Hourly", NINE, 'hours="1"', 'minutes="30"'), "more than one"),
        (("Weekly", NINE), "day of the week"),
        (("Weekly", NINE, MONDAY, 'weeks="2"'), "weeks"),
        (("Weekly", NINE, 'weekDay="Montag"'), "Montag"),
        (("Monthly", NINE, 'monthDay="32"'), "32"),
        (("Monthly", NINE, 'monthDay="Second"'), "Second"),
        (("Monthly", NINE, f'monthDay="2" {MONDAY}'), "First to Fifth"),
        (("Daily", 'start="25:00:00"'), "start"),
    ],
)
def test_what_is_not_understood_is_named(schedule, problem):
    assert problem in found(*schedule).problem


@pytest.mark.parametrize("interval", [{"hours": "2"}, [{"hours": 2}]])
def test_json_may_have_one_interval_or_a_list_and_numbers_as_text(interval):
    details = {"start": "09:00:00", "end": "12:00:00", "intervals": {"interval": interval}}
    schedule = {"name": "Refresh", "frequency": "Hourly", "frequencyDetails": details}
    expected = found("Hourly", NINE + ' end="12:00:00"', 'hours="2"').definition
    for reply in ({"schedule": schedule}, {"schedules": {"schedule": [schedule]}}, [schedule]):
        assert only(json.dumps(reply), timezone="Europe/Berlin").definition == expected


def test_a_list_saved_with_its_details_gives_each_schedule_once():
    listed = '<schedules><schedule id="id-Refresh" name="Refresh" frequency="Daily"/></schedules>'
    paging = '<pagination pageNumber="1" pageSize="1" totalAvailable="7"/>'
    reading = read(tableau_reply(tableau_schedule("Daily", NINE)) + tableau_reply(paging + listed))
    assert [item.definition.start for item in reading.items] == ["09:00"]
    assert "7 in all" in reading.warnings[0]


def test_the_next_run_hints_at_the_zone_and_checks_the_one_chosen():
    more = 'nextRunAt="2027-03-01T10:00:00-0700"'
    assert warned(found("Daily", NINE, more=more, timezone=""), "GMT−8")
    assert warned(found("Daily", NINE, more=more), "not a firing in Berlin time")
    assert not warned(found("Daily", NINE, more=more, timezone="America/Los_Angeles"), "next run")


def test_it_does_not_fire_until_the_servers_zone_is_known(world):
    def load(zone):
        items = [found("Daily", NINE, timezone=zone)]
        return import_items(world.store, items, foreign=True, replacing=True, turning_on=True)

    assert load("").turned_on == []
    world.load(
        '[[workflows]]\nname = "R"\nfirst_run_by_hand = false\n'
        'jobs = [{ command = "true" }]\ntriggers = [{ schedule = "Refresh" }]'
    )
    world.run("1d")
    assert world.story() == []
    load("Europe/London")
    world.run("1d")
    assert world.story() == ["02 10:00 succeeded"]
