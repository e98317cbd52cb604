import csv
import io

import pytest
from icalendar import Calendar

from support.definitions import EVERY_MINUTE, workflow
from support.world import at
from tickwell.app.actions.exporting import export, save
from tickwell.models.errors import InputError


def events(made):
    return Calendar.from_ical(made.files[""]).walk("VEVENT")


def test_a_calendar_has_each_firing_at_its_instant_across_a_clock_change(world):
    name = "Büro; a, b \\\\ " + "long " * 30 + "name"
    world.load(workflow(name=name) + workflow(name="Off", top="enabled = false"))
    made = export(world.store, "ics", days=30)
    starts = [event.start for event in events(made)]
    assert starts == [at(f"2027-03-{day:02}T09:00") for day in range(1, 32)]
    assert {event["summary"] for event in events(made)} == {name.replace("\\\\", "\\")}
    assert made.notes == ["Left out: 1 workflow switched off."]
    assert len(events(export(world.store, "ics", ["Off"], days=2))) == 2


def test_a_later_calendar_gives_the_same_firing_the_same_id(world):
    world.load(workflow() + workflow(name="Other"))
    first = {event["uid"] for event in events(export(world.store, "ics", days=3))}
    world.run("1d")
    later = {event["uid"] for event in events(export(world.store, "ics", days=3))}
    assert (len(first), len(first & later)) == (6, 4)


def test_a_calendar_that_is_cut_short_says_so(world):
    world.load(workflow(EVERY_MINUTE))
    made = export(world.store, "ics")
    assert made.files[""].count("BEGIN:VEVENT") == 1000
    assert made.notes == ["Report: only its next 1,000 firings are in it."]


def test_runs_are_rows_and_no_text_is_a_formula(world, tmp_path):
    names = ["=1+1", "+x", "-x", "@x", " =x", "Grüße, 'all'"]
    world.load("".join(workflow(name=name) for name in names))
    world.jobs.behave = lambda order: (90, 3)
    world.run("2h")
    save(export(world.store, "csv"), "csv", tmp_path / "runs.csv")
    text = (tmp_path / "runs.csv").read_bytes().decode()
    assert text.startswith("\ufeffid,workflow,")
    rows = list(csv.DictReader(io.StringIO(text[1:])))
    assert {row["workflow"] for row in rows} == {*(f"'{name}" for name in names[:5]), names[5]}
    keys = ("status", "planned", "seconds", "attempts", "exit_code")
    assert [rows[0][key] for key in keys] == [
        "failed",
        "2027-03-01T09:00:00+01:00",
        "90.0",
        "1",
        "3",
    ]
    assert export(world.store, "csv", ["+x", "-x"]).files[""].count("\n") == 3


@pytest.mark.parametrize("kind", ["toml", "ics", "csv", "airflow"])
def test_an_unknown_name_is_refused(world, kind):
    world.load(workflow())
    with pytest.raises(InputError, match='did you mean "Report"'):
        export(world.store, kind, ["Reprot"])
