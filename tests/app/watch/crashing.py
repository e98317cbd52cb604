"""A scheduler that is killed at one step between a listing and the start of its job."""

import os
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from support.watching import WatchingWorld
from support.world import FakeClock, PretendedJobs
from tickwell.app.engine import arrivals
from tickwell.app.home import Home


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def then_die(work):
    return lambda *arguments: (work(*arguments), die())


step, now = sys.argv[1:]
if step == "listed":
    arrivals._start_runs = die
elif step == "written":
    arrivals._start_runs = then_die(arrivals._start_runs)
else:
    PretendedJobs.start = die
WatchingWorld(Home.default(), FakeClock(now)).run("5m")
