"""From the due time to the time that the job's process prints, with 10,000 others stored."""

import subprocess
import time
from datetime import timedelta
from functools import partial
from statistics import median

from benchmarks.measuring import interleaved
from benchmarks.peers import apart, apscheduler, once_at, whole_second_in
from support.definitions import workflow
from support.world import load
from tickwell.app.engine.scheduler import Scheduler
from tickwell.app.home import Home
from tickwell.app.store.store import Store

STORED, SAMPLES = 10_000, 12
printed = []


def date():
    printed.append(float(subprocess.run(["date", "+%s.%N"], capture_output=True).stdout))


def coming_seconds():
    first = whole_second_in(1)
    return [first + timedelta(seconds=count) for count in range(SAMPLES)]


def lateness(dues, starts):
    return median(start - due.timestamp() for due, start in zip(dues, starts, strict=True))


def with_apscheduler(folder):
    scheduler = apscheduler(folder, wal=True)
    for _ in range(STORED):
        scheduler.add_job(date, "date", run_date=whole_second_in(86_400))
    dues = coming_seconds()
    for due in dues:
        scheduler.add_job(date, "date", run_date=due)
    scheduler.resume()
    time.sleep(dues[-1].timestamp() - time.time() + 1)
    return lateness(dues, printed)


def with_tickwell(folder):
    store, tomorrow = Store(Home(folder)), once_at(whole_second_in(86_400))
    load(store, "".join(workflow(tomorrow, f"Later {number}") for number in range(STORED)))
    dues, job = coming_seconds(), 'command = ["date", "+%s.%N"]'
    load(store, "".join(workflow(once_at(due), str(due), job=job) for due in dues))
    scheduler = Scheduler(store.home)
    scheduler.start()
    time.sleep(dues[-1].timestamp() - time.time() + 1)
    scheduler.stop()
    logs = (store.home.log(run_id, "main", 1) for run_id in range(1, SAMPLES + 1))
    return lateness(dues, [float(log.read_text()) for log in logs])


def rows():
    both = {each: partial(apart, each) for each in (with_tickwell, with_apscheduler)}
    ours, theirs = interleaved(both, 3).values()
    yield "Due time to process start, 10,000 stored", ours, "APScheduler with WAL", theirs
