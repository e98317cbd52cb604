"""Sleep, downtime and networks. The clock starts on Monday 1 March at 08:00."""

import pytest

from support.definitions import DAILY_AT_9, EVERY_MINUTE, HOURLY, NIGHTLY, workflow
from support.world import at
from tickwell.app.actions import running, settings


def test_closed_from_18_to_08_with_a_02_00_job(world):
    world.load(workflow(NIGHTLY, top='parameters = { day = "${date-1}" }'))
    world.run("2027-03-01T18:00")
    world.jump("2027-03-02T08:00")
    assert world.story() == ["02 02:00 waiting"]
    world.run("19s")
    assert not world.jobs.started, "it waits 20 seconds for the network"
    world.run("10s")
    [run] = world.runs()
    assert (run.status, run.type, run.reason) == (
        "succeeded",
        "catch_up",
        "The computer was asleep",
    )
    assert run.started == at("2027-03-02T08:00:20")
    assert run.values == {"day": "2027-03-01"}
    assert run.away


def test_ten_minutes_late_is_still_on_time(world):
    world.load(workflow())
    world.jump("2027-03-01T09:10")
    assert [(run.status, run.type) for run in world.runs()] == [("running", "automatic")]


def test_closed_in_mid_run_the_limit_counts_only_time_awake(world):
    world.jobs.behave = lambda order: (1800, 0)
    world.load(workflow(top='time_limit = "1h"'))
    world.run("2027-03-01T09:10")
    world.jump("2027-03-01T17:00")
    world.run("1h")
    assert world.story() == ["01 09:00 succeeded"]


def test_a_job_that_fails_across_a_sleep_is_interrupted_and_holds_nothing(world):
    world.jobs.behave = lambda order: (1800, 1 if order.run.day.day == 1 else 0)
    world.load(workflow())
    world.run("2027-03-01T09:10")
    world.jump("2027-03-01T17:00")
    world.run("1d")
    assert world.story() == ["01 09:00 interrupted", "02 09:00 succeeded"]
    assert [topic for topic, _ in world.alerts()] == ["interrupted", "recovered"]


@pytest.mark.parametrize(
    ("policy", "story"),
    [
        ("latest", ["06 02:00 missed ×2", "08 02:00 succeeded"]),
        ("all", ["06 02:00 succeeded", "07 02:00 succeeded", "08 02:00 succeeded"]),
        ("ask", ["06 02:00 missed ×3"]),
        ("skip", ["06 02:00 missed ×3"]),
    ],
)
def test_a_weekend_away(world, policy, story):
    world.run("2027-03-05T18:00")
    world.load(workflow(NIGHTLY, trigger=f'if_missed = "{policy}"'))
    world.quit_for("2027-03-08T08:00")
    world.run("5m")
    assert world.story() == story
    assert {run.reason for run in world.runs()} == {"Tickwell was not running"}
    assert any(run.asks for run in world.runs()) == (policy == "ask")
    days = [order.run.day for order, _ in world.jobs.started]
    assert days == sorted(days)


def test_a_fortnight_away_catches_up_three_days_at_most(world):
    world.load(workflow(NIGHTLY, trigger='if_missed = "all"'))
    world.jump("2027-03-15T08:00")
    world.run("5m")
    assert world.story() == ["02 02:00 missed ×11", *(f"{d} 02:00 succeeded" for d in (13, 14, 15))]
    assert world.alerts()[0] == ("did_not_start", "Report did not run (11 times)")


def test_a_monthly_slot_is_caught_up_however_old_until_the_next_is_near(world):
    world.load(workflow('{ unit = "month", day = 2, start = "07:00" }'))
    world.jump("2027-03-20T08:00")
    world.run("1m")
    world.jump("2027-05-02T06:30")
    world.run("1h")
    assert world.story() == ["02 07:00 succeeded", "02 07:00 missed", "02 07:00 succeeded"]


def test_a_catch_up_keeps_to_an_end_that_was_narrowed(world):
    world.load(workflow('{ unit = "day", start = "02:00", end = "06:00" }'))
    world.jump("2027-03-02T08:00")
    assert world.story() == ["02 02:00 missed"]


def test_a_month_of_minutes_is_one_row(world):
    world.load(workflow(EVERY_MINUTE))
    world.quit_for("2027-04-01T08:00:30")
    assert world.story() == [f"01 08:01 missed ×{31 * 1440 - 60 - 1}", "01 08:00 running"]


def test_a_year_of_minutes_is_one_row_too(world):
    world.load(workflow('{ unit = "minute", timezone = "UTC" }'))
    world.quit_for("2028-03-01T08:00:30")
    assert [run.slots for run in world.runs()] == [366 * 1440 - 1, 1]


def test_the_vpn_down_for_a_week(world):
    world.load(workflow(DAILY_AT_9, top='wait_for = ["vpn.example:443"]'))
    world.down = {"vpn.example:443"}
    for day in range(1, 8):
        world.jump(f"2027-03-0{day}T08:59")
        world.run("2m")
        assert (world.runs()[-1].status, world.runs()[-1].reason) == (
            "waiting",
            "vpn.example:443 is not answering",
        )
        world.jump(f"2027-03-0{day + 1}T07:59" if day < 7 else "2027-03-07T15:00")
        world.run("2m")
    world.down = set()
    world.run("1m")
    assert world.story() == ["01 09:00 skipped ×6", "07 09:00 succeeded"]
    assert world.runs()[0].reason == "vpn.example:443 was not answering"
    assert world.runs()[1].type == "catch_up"
    assert [topic for topic, _ in world.alerts()] == ["did_not_start", "recovered"]


def test_a_failure_mended_by_hand_while_a_slot_waits_runs_the_day_once(world):
    world.jobs.behave = lambda order: (1, 1)
    world.load(workflow())
    world.run("2027-03-02T10:00")
    assert world.story() == ["01 09:00 failed", "02 09:00 waiting"]
    world.jobs.behave = lambda order: (1, 0)
    running.run_now(world.store, world.stored("Report").id)
    world.run("2027-03-03T10:00")
    assert world.story() == ["01 09:00 failed", "02 09:00 succeeded", "03 09:00 succeeded"]


def test_running_the_failed_day_again_releases_the_waiting_one(world):
    world.jobs.behave = lambda order: (1, 1)
    world.load(workflow())
    world.run("2027-03-02T10:00")
    world.jobs.behave = lambda order: (1, 0)
    running.run_again(world.store, 1)
    world.run("1m")
    assert [order.run.day.day for order, _ in world.jobs.started] == [1, 1, 2]
    assert world.store.history.attention_count() == 0


def test_a_slot_that_waited_through_a_sleep_does_not_start_the_next_day(world):
    world.load(workflow(top="first_run_by_hand = true", trigger='if_missed = "skip"'))
    world.run("2027-03-01T10:00")
    world.clock.now = at("2027-03-02T07:00")
    world.load(workflow(trigger='if_missed = "skip"'))
    world.run("1m")
    assert world.story() == ["01 09:00 skipped"]


def test_a_failed_catch_up_suggests_waiting_for_the_network(world):
    world.jobs.behave = lambda order: (1, 1)
    world.load(workflow(NIGHTLY))
    world.jump("2027-03-02T08:00")
    world.run("1m")
    assert "wait for a host" in world.runs()[0].advice


def test_a_replay_has_its_slots_date_and_identity(world):
    world.load(
        workflow(NIGHTLY, top='parameters = { d = "${date}" }', trigger='if_missed = "skip"')
    )
    world.jump("2027-03-04T08:00")
    running.run_again(world.store, 1, [at("2027-03-03T02:00")])
    world.run("1m")
    [(order, _)] = world.jobs.started
    assert order.run.values == {"d": "2027-03-03"}
    assert order.run.slot_key == "1.1-20270303T010000Z"


def test_a_clock_set_back_repeats_no_slot(world):
    world.load(workflow(HOURLY))
    world.run("2027-03-01T11:30")
    world.jump("2027-03-01T08:30")
    world.run("2027-03-01T12:30")
    assert world.story() == [f"01 {hour:02}:00 succeeded" for hour in (9, 10, 11, 12)]


def test_a_folded_row_from_before_the_clock_was_set_back_hides_no_new_timing(world):
    world.load(workflow(HOURLY))
    settings.pause(world.store, True)
    world.run("2027-03-01T12:10")
    world.jump("2027-03-01T09:10")
    settings.pause(world.store, False)
    world.load(workflow('{ unit = "day", start = "10:30" }'))
    world.run("2027-03-01T13:00")
    assert world.story() == ["01 09:00 skipped", "01 10:30 succeeded"]


def test_a_clock_that_was_hours_ahead_silences_nothing(world):
    world.load(workflow(HOURLY))
    world.jump("2027-03-01T13:05")
    world.run("1m")
    world.jump("2027-03-01T08:10")
    world.run("2027-03-01T14:30")
    assert world.story() == [f"01 {hour:02}:00 succeeded" for hour in range(9, 15)]


@pytest.mark.parametrize("put_right", ["jump", "quit_for"])
def test_a_false_future_blocks_nothing(world, put_right):
    world.load(workflow())
    world.jump("2027-03-04T09:00")
    world.run("1m")
    getattr(world, put_right)("2027-03-01T08:05")
    world.run("2027-03-04T10:00")
    true_runs = [run for run in world.runs() if run.is_slot]
    assert [(run.day.day, run.status) for run in true_runs] == [
        (d, "succeeded") for d in (1, 2, 3, 4)
    ]


def test_after_a_crash_a_job_still_alive_blocks_overlap_and_can_be_stopped(world):
    world.jobs.behave = lambda order: (10_000, 0)
    world.load(workflow(HOURLY))
    world.run("2027-03-01T09:05")
    world.quit_for("1m")
    world.run("2027-03-01T10:05")
    assert world.story() == ["01 09:00 running", "01 10:00 skipped"]
    running.stop(world.store, 1)
    world.run()
    assert world.runs()[0].status == "aborted"


def test_after_a_crash_an_end_that_nobody_saw_is_interrupted(world):
    world.load(workflow(job="retries = 3"))
    world.run("2027-03-01T09:00")
    world.quit_for("1h")
    world.run("1h")
    assert world.story() == ["01 09:00 interrupted"]
    assert len(world.jobs.started) == 1
    assert world.runs()[0].can_replay
