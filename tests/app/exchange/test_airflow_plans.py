"""The parts of an Airflow export that need no Airflow."""

import ast
from datetime import timedelta

import msgspec
import pytest

from support.definitions import HOURLY, python, workflow
from support.world import at
from tickwell.app.actions.exporting import export
from tickwell.app.exchange.airflow.plan import Plan, carry_out
from tickwell.app.exchange.airflow.timing import Firings


def exported(world, text):
    world.load(text)
    return export(world.store, "airflow")


def plan_in(made, dag="report"):
    calls = ast.walk(ast.parse(made.files[f"dags/{dag}_dag.py"]))
    call = next(each for each in calls if getattr(getattr(each, "func", 0), "id", 0) == "Plan")
    return Plan(call.args[0].value, call.keywords[0].value.value)


def test_any_text_stays_text_and_like_names_get_their_own_files(world):
    job = r"""shell = "echo ''''\\n\u2028\"\"\" {x} \\" """
    made = exported(world, workflow(name="a'''b", job=job) + workflow(name="A b"))
    assert {"dags/a_b_dag.py", "dags/a_b_2_dag.py"} < set(made.files)
    plans = {each.workflow.name: each for each in (plan_in(made, "a_b"), plan_in(made, "a_b_2"))}
    assert plans["a'''b"].workflow.jobs == world.stored("a'''b").workflow.jobs


def test_what_is_not_carried_over_is_listed_and_no_address_goes_with_it(world, tmp_path):
    made = exported(
        world,
        '[[resources]]\nname = "Licence"\ncount = 2\n'
        '[[connections]]\nname = "db"\nproduction.secrets = ["PASSWORD"]\n'
        + workflow(
            top='wait_for = ["db:5432"]',
            job='start_offset = "01:00"\nresources = ["Licence"]\nconnections = ["db"]',
            trigger='notify = [{ to = "json://localhost/private" }]',
        )
        + f"[[workflows.triggers]]\nwatch.folder = '{tmp_path}'\n",
    )
    listed = ("db:5432", "start_offset", "pools set licence 2", "SECRET_DB_PASSWORD", "Watching")
    for words in (*listed, "notifications", "hold back"):
        assert words in "".join(made.notes) and words in made.files["README.txt"], words
    assert "private" not in made.files["dags/report_dag.py"]


def test_the_dag_is_the_version_in_production(world):
    world.load(workflow(top="promote_by_hand = true", job='shell = "old"'))
    made = exported(world, workflow(top="promote_by_hand = true", job='shell = "new"'))
    assert plan_in(made).workflow.jobs[0].shell == "old"


@pytest.mark.parametrize(
    ("trigger", "last", "now", "catch_up", "expected"),
    [
        ("", None, "09:30", False, "10:00"),
        ("", "06:00", "09:05", False, "09:00"),
        ("", "06:00", "09:30", False, "10:00"),
        ("", "09:00", "09:00", False, "10:00"),
        ('if_missed = "latest"', "06:00", "09:30", False, "09:00"),
        ('if_missed = "latest"', None, "09:30", False, "10:00"),
        ('if_missed = "all"', "06:00", "09:30", True, "07:00"),
    ],
)
def test_missed_slots_are_treated_as_tickwell_treats_them(
    world, trigger, last, now, catch_up, expected
):
    firings = plan_in(exported(world, workflow(HOURLY, trigger=trigger))).firings
    stored = msgspec.json.decode(msgspec.json.encode(firings), type=Firings)
    last, now, expected = (each and at(f"2027-03-01T{each}") for each in (last, now, expected))
    assert stored.next_run(last, None, now, catch_up=catch_up) == expected


def test_a_run_gets_the_date_and_values_of_the_trigger_that_fired(world):
    moved = '{ unit = "month", day = 1, start = "07:00", calendar = "DE", on_day_off = "next" }'
    text = workflow(
        top='parameters = { day = "${date}", region = "north" }',
        jobs={"main": "", "fridays": 'frequencies = [{ days = { cron = "0 0 * * fri" } }]'},
    )
    text += f'[[workflows.triggers]]\nschedule = {moved}\nparameters.region = "south"\n'
    plan, slot = plan_in(exported(world, text)), at("2027-05-03T07:00")
    defaults = plan.workflow.parameters

    def values(moment, asked=defaults):
        return plan.order("main", "", moment, asked, 1).run.values

    assert values(slot) == {"day": "2027-05-01", "region": "south"}
    assert values(slot + timedelta(hours=2)) == {"day": "2027-05-03", "region": "north"}
    assert values(slot, defaults | {"region": "west"})["region"] == "west"
    assert plan.order("fridays", "", slot, {}, 1) is None
    assert plan.order("fridays", "", at("2027-05-07T09:00"), {}, 1)


def test_a_task_passes_on_output_with_an_encrypted_property_masked(world, monkeypatch):
    top = 'multi_instance = true\ninstances = [{ name = "Köln", encrypted = ["pin"] }]'
    job = python("import os; print('pin', os.environ['TICKWELL_PIN']); raise SystemExit(4)")
    made = exported(world, workflow(top=top, job=job))
    assert "SECRET_KD6LN_PIN" in made.notes[-1]
    monkeypatch.setenv("SECRET_KD6LN_PIN", "open-sesame")
    said = []
    outcome = carry_out(plan_in(made).order("main", "Köln", world.clock(), {}, 1), said.append)
    assert (outcome.kind, outcome.exit_code) == ("failed", 4)
    assert said == ["pin " + "*" * len("open-sesame")]
    assert "open-sesame" not in outcome.error
