"""1,000 jobs (`date`) due in one second, from that second until the last has ended."""

import subprocess
import time
from functools import partial

from benchmarks.measuring import interleaved, timed
from benchmarks.peers import apart, apscheduler, once_at, whole_second_in
from support.definitions import workflow
from support.world import load
from tickwell.app.engine.scheduler import Scheduler
from tickwell.app.home import Home
from tickwell.app.store.store import Store

COUNT = 1000
ended = []


def date():
    subprocess.run(["date"], stdout=subprocess.DEVNULL, check=True)
    ended.append(time.time())


def bare_loop(folder):
    return timed(lambda: [date() for _ in range(COUNT)])


def with_apscheduler(folder, wal):
    scheduler, due = apscheduler(folder, wal=wal), whole_second_in(3 if wal else 8)
    for _ in range(COUNT):
        scheduler.add_job(date, "date", run_date=due)
    assert time.time() < due.timestamp()
    scheduler.resume()
    while len(ended) < COUNT:
        time.sleep(0.05)
    return max(ended) - due.timestamp()


def with_tickwell(folder):
    """Until the last end is committed."""
    store, due = Store(Home(folder)), whole_second_in(2)
    job = 'command = ["date"]'
    load(store, "".join(workflow(once_at(due), f"W{number}", job=job) for number in range(COUNT)))
    scheduler = Scheduler(store.home)
    scheduler.start()
    time.sleep(due.timestamp() - time.time() + 0.3)
    while store.runs.last_id() < COUNT or store.history.going_count():
        time.sleep(0.01)
    seconds = time.time() - due.timestamp()
    scheduler.stop()
    assert [each.run.status for each in store.history.page(limit=2 * COUNT)] == [
        "succeeded"
    ] * COUNT
    return seconds


def rows():
    contenders = {
        "ours": partial(apart, with_tickwell),
        "APScheduler": partial(apart, with_apscheduler, False),
        "APScheduler with WAL": partial(apart, with_apscheduler, True),
        "a bare spawn loop": partial(apart, bare_loop),
    }
    medians = interleaved(contenders, 5)
    ours = medians.pop("ours")
    for peer, theirs in medians.items():
        yield "1,000 due in one second, all run and recorded", ours, peer, theirs
