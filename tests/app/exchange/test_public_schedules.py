"""Real files from other people's projects. The expected times were worked out from each file."""

import pytest

from support import SHARED
from support.exchange import clock_times, firings, warned
from tickwell.app.actions.importing import import_items
from tickwell.app.exchange.files import read_file
from tickwell.models.errors import InputError

PUBLIC = SHARED / "formats/public"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public samples are not here")

# From 00:00 on Monday 1 March 2027 in Berlin: each item's next times, or words of its problem.
NEXT = {
    "crontab/certbot.system.crontab": [["03-01 12:00", "03-02 00:00"]],
    "crontab/php.system.crontab": [["03-01 00:09", "03-01 00:39", "03-01 01:09"]],
    "crontab/cronie_dailyjobs.system.crontab": [
        ["03-01 04:02", "03-02 04:02"], ["03-07 04:22", "03-14 04:22"],
        ["03-01 04:42", "04-01 04:42"],
    ],
    "crontab/cronie_manual.user.crontab": [
        ["03-02 00:05"], ["03-01 14:15", "04-01 14:15"], ["03-01 22:00"],
        ["03-01 08:23", "03-01 10:23"], ["03-07 04:05"],
    ],
    "crontab/elgg.user.crontab": [
        ["03-01 00:01"], ["03-01 00:05"], ["03-01 00:15", "03-01 00:30"],
        ["03-01 00:30", "03-01 00:59"], ["03-01 01:00"], ["03-02 00:00"], ["03-07 00:00"],
        ["04-01 00:00"], ["01-01 00:00"],
    ],
    "crontab/supercronic_7_fields.user.crontab": ["seconds or year"],
    "crontab/systemd_cron.system.crontab": [
        ["04-02 02:01", "04-03 02:01", "04-09 02:01"], ["03-01 05:21"], ["03-01 00:05"],
        ["03-02 00:00"], ["03-02 00:00", "03-03 00:00", "03-07 00:00"],
        ["03-04 00:00", "03-05 00:00", "03-06 00:00", "03-07 00:00", "03-11 00:00"],
        ["03-02 00:00"], "random", "random", "random",
    ],
    "tableau/schedule_create_daily.xml": [["03-01 04:45", "03-02 04:45"]],
    "tableau/schedule_get.xml": ["no frequencyDetails"] * 4,
    "tableau/schedule_get_customized_monthly_id.xml": ["Customized Monthly"],
    "tableau/schedule_get_daily_id.xml": [
        [*(f"03-01 {hour}:00" for hour in range(14, 24, 2)), "03-02 00:00", "03-08 14:00"],
    ],
    "tableau/schedule_get_hourly_id.xml": [
        [*(f"03-01 {hour}:{minute}" for hour in range(14, 24) for minute in ("00", "30")),
         "03-02 00:00", "03-02 00:30", "03-02 01:00", "03-08 14:00"],
    ],
    "tableau/schedule_get_monthly_id.xml": [["03-01 14:00", "03-02 14:00", "04-01 14:00"]],
    "tableau/schedule_get_monthly_id_2.xml": [["03-01 08:00", "04-05 08:00"]],
    "tableau/schedule_update.xml": [["03-01 07:00", "03-05 07:00", "03-08 07:00"]],
    "tableau/tasks_with_interval.xml": [["03-02 18:20", "03-09 18:20"]],
    "taskscheduler/daily_repetition_utf16.xml": [[f"03-01 {hour:02}:20" for hour in range(24)]],
    "taskscheduler/monthly_last_day_no_declaration.xml": [["03-31 18:00", "04-30 18:00"]],
}  # fmt: skip


def items(name):
    return read_file(PUBLIC / name, "UTC", "Europe/Berlin").items


@pytest.mark.parametrize("name", NEXT)
def test_each_item_has_the_right_firings_or_says_why_not(name, world):
    found = items(name)
    for item, expected in zip(found, NEXT[name], strict=True):
        if isinstance(expected, str):
            assert expected in item.problem
        else:
            assert clock_times(item, len(expected)) == expected
    added = import_items(world.store, found, foreign=True, replacing=False).added
    assert added == [item for item in found if not item.problem]
    assert import_items(world.store, items(name), foreign=True, replacing=False).unchanged == added


def test_a_user_column_is_never_run_nor_a_program_taken_for_one():
    for path in (PUBLIC / "crontab").iterdir():
        reading = read_file(path, "UTC")
        assert f".{reading.crontab}." in path.name and not reading.warnings


def test_tasks_with_an_offset_keep_it():
    (daily,) = items("taskscheduler/daily_offset_mislabelled.xml")
    assert firings(daily, 1) == ["2027-03-01T06:00:00-04:00"]
    assert daily.definition.jobs[0].command[1:] == (
        r"C:\path\to\rfq_crawler.py",
        r"S:\SADNA\SGTAC\Projects",
    )
    (once,) = items("taskscheduler/once_offset_utf16.xml")
    assert firings(once, 9) == ["2050-01-01T01:00:00-06:00"]


def test_expired_tasks_fired_when_microsoft_says_and_no_longer_do():
    (repeating,) = items("taskscheduler/ms_daily_pt1m_for_pt4m.xml")
    times = firings(repeating, 1000, "2005-01-01T00:00")
    assert times[:5] == [f"2005-10-11T13:{minute}:17-08:00" for minute in range(21, 26)]
    assert (len(times), times[-1]) == (82 * 5, "2005-12-31T13:25:17-08:00")
    (fortnightly,) = items("taskscheduler/ms_every_other_week.xml")
    times = clock_times(fortnightly, 1000, "2005-01-01T00:00")
    assert (times[:2], times[-1]) == (["05-02 08:00", "05-16 08:00"], "12-26 08:00")


def test_a_task_at_startup_arrives_without_a_trigger_and_says_so():
    (item,) = items("taskscheduler/boot_utf16.xml")
    assert item.definition.triggers == () and warned(item, "BootTrigger")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("taskscheduler/weekly_malformed_comment.xml", 'line 3: a comment must not hold "--"'),
        ("tableau/auth_sign_in_error.xml", "Signin Error.*401001"),
        ("ics/apple_us_rrule_duration.ics", "is a calendar"),
    ],
)
def test_a_file_that_holds_no_schedules_says_what_it_is(name, message):
    with pytest.raises(InputError, match=message):
        items(name)
