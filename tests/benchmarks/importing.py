"""Adding, then listing, 10,000 daily workflows. Neither side's start-up is counted."""

import io
import os
from contextlib import redirect_stdout
from statistics import median

from benchmarks.measuring import timed
from benchmarks.peers import apart, apscheduler, many_workflows
from tickwell.ui.cli.main import main

COUNT = 10_000


def job():
    pass


def with_apscheduler(folder):
    scheduler = apscheduler(folder, wal=True)

    def add():
        for number in range(COUNT):
            scheduler.add_job(job, "cron", hour=number // 60 % 24, minute=number % 60)

    return timed(add), timed(scheduler.get_jobs)


def with_tickwell(folder):
    """The whole commands: reading and checking the TOML, and printing the JSON."""
    os.environ["TICKWELL_HOME"] = str(folder / "home")
    (folder / "many.toml").write_text(many_workflows(COUNT))
    with redirect_stdout(io.StringIO()) as printed:
        main(["export"])
        main(["list"])
        seconds = (
            timed(main, ["import", str(folder / "many.toml")]),
            timed(main, ["list", "--json"]),
        )
    assert printed.getvalue().count('"next"') == COUNT
    return seconds


def rows():
    rounds = [(apart(with_tickwell), apart(with_apscheduler)) for _ in range(3)]
    for index, work in enumerate(("Import 10,000 workflows", "List them")):
        ours, theirs = (median(each[side][index] for each in rounds) for side in (0, 1))
        yield work, ours, "APScheduler with WAL", theirs
