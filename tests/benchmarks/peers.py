"""APScheduler on SQLite, and Tickwell, set up alike. Each contender has a process of its own."""

import multiprocessing
import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path


def apart(contender, *arguments):
    """Call it in a new process, with a new folder."""
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as pool:
        return pool.submit(contender, Path(folder), *arguments).result()


def whole_second_in(seconds):
    return datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=seconds + 1)


def once_at(moment):
    return f'{{ at = "{moment:%Y-%m-%dT%H:%M:%S}", timezone = "UTC" }}'


def apscheduler(folder, *, wal):
    """Started, but paused."""
    from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
    from apscheduler.schedulers.background import BackgroundScheduler

    if wal:
        with closing(sqlite3.connect(folder / "jobs.db")) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    scheduler = BackgroundScheduler(
        jobstores={"default": SQLAlchemyJobStore(f"sqlite:///{folder}/jobs.db")},
        job_defaults={"misfire_grace_time": None},
        timezone="UTC",
    )
    scheduler.start(paused=True)
    return scheduler


def many_workflows(count):
    """Daily, at 1,440 different times."""
    from support.definitions import workflow

    return "".join(
        workflow(
            f'{{ unit = "day", start = "{number // 60 % 24}:{number % 60:02}" }}',
            f"Report {number}",
            job='command = ["date"]',
        )
        for number in range(count)
    )
