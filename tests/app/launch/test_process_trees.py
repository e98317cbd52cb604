import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from support import eventually
from support.spawning import Spawner
from tickwell.app.launch import processes

WINDOWS = sys.platform == "win32"

# Each leaves a file named after its process id, then waits.
MEMBER = """
import os, signal, subprocess, sys, time
part = sys.argv[1]
def start(part, **options):
    return subprocess.Popen([sys.executable, __file__, part], **options)
bare = {name: value for name, value in os.environ.items() if name != "TICKWELL_LOG"}
if part == "root":
    start("plain")
    start("in a new session", start_new_session=True, env=bare)
    start("parent of a bare orphan", env=bare).wait()
    start("parent of a daemon", start_new_session=True).wait()
elif part.startswith("parent"):
    start("orphan")
    sys.exit()
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
open(f"{os.getpid()}.pid", "w").close()
time.sleep(300)
"""

TIDY = """
import signal, sys, time
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
try:
    print("working", flush=True)
    for _ in range(3000):
        time.sleep(0.1)
finally:
    time.sleep(0.3)
    print("tidied up")
"""

CRASHING_TICKWELL = """
import os, sys
from pathlib import Path
from support.spawning import Spawner
print(Spawner(Path.cwd()).start([sys.executable, "member.py", "root"]).pid, flush=True)
os._exit(1)
"""


@pytest.fixture
def spawner(tmp_path):
    (tmp_path / "member.py").write_text(MEMBER)
    yield Spawner(tmp_path)
    for process in members(tmp_path):
        with suppress(psutil.Error):
            process.kill()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(processes, "SECONDS_TO_END_POLITELY", 0.2)


def members(folder):
    found = []
    for file in folder.glob("*.pid"):
        with suppress(psutil.Error):
            found.append(psutil.Process(int(file.stem)))
    return list(filter(processes.is_alive, found))


def test_stop_ends_every_process_however_it_hides(spawner, impatient):
    root = spawner.start([sys.executable, "member.py", "root"])
    eventually(lambda: len(members(spawner.folder)) == 5)
    processes.end_tree(root.pid, spawner.log)
    assert root.wait() != 0
    eventually(lambda: not members(spawner.folder))


def test_stop_leaves_another_job_alone(spawner, impatient, tmp_path):
    (tmp_path / "other").mkdir()
    other = Spawner(tmp_path / "other").start([sys.executable, "../member.py", "plain"])
    mine = spawner.start([sys.executable, "member.py", "plain"])
    eventually(lambda: members(tmp_path) and members(tmp_path / "other"))
    processes.end_tree(mine.pid, spawner.log)
    mine.wait()
    assert other.poll() is None
    processes.end_tree(other.pid, tmp_path / "other" / "job.log")
    other.wait()


@pytest.mark.parametrize("through_the_shell", [False, True])
def test_a_job_may_tidy_up_first(spawner, monkeypatch, through_the_shell):
    monkeypatch.setattr(processes, "SECONDS_TO_END_POLITELY", 60)
    (spawner.folder / "tidy.py").write_text(TIDY)
    line = f'"{sys.executable}" tidy.py && echo carried on'
    root = spawner.start(line if through_the_shell else [sys.executable, "tidy.py"])
    eventually(lambda: "working" in spawner.output())
    processes.end_tree(root.pid, spawner.log)
    root.wait()
    assert "tidied up" in spawner.output()
    assert "carried on" not in spawner.output()


@pytest.mark.skipif(WINDOWS, reason="Windows has no job control")
def test_a_suspended_job_is_woken_to_tidy_up(spawner):
    root = spawner.start([sys.executable, "-c", TIDY])
    eventually(lambda: "working" in spawner.output())
    psutil.Process(root.pid).suspend()
    processes.end_tree(root.pid, spawner.log)
    assert root.wait() == 0


def test_a_job_outlives_a_crash_and_can_be_found_and_stopped(spawner, impatient, request):
    crashed = subprocess.run(
        [sys.executable, "-c", CRASHING_TICKWELL],
        cwd=spawner.folder,
        env=os.environ | {"PYTHONPATH": str(request.config.rootpath / "tests")},
        capture_output=True,
    )
    pid = int(crashed.stdout)
    eventually(lambda: len(members(spawner.folder)) == 5)
    created = psutil.Process(pid).create_time()
    for known in ((pid, created), (None, None), (pid, created - 3600)):  # Last: a changed clock.
        assert processes.find_again(spawner.log, *known).pid == pid
    processes.end_tree(pid, spawner.log)
    eventually(lambda: not members(spawner.folder))
    assert processes.find_again(spawner.log, pid, created) is None


def test_a_reused_process_id_is_not_taken_for_the_job(spawner):
    assert processes.find_again(spawner.log, os.getppid(), 1000.0) is None


def test_stopping_a_job_that_has_ended_leaves_its_result(spawner):
    root = spawner.start([sys.executable, "-c", "raise SystemExit(3)"])
    root.wait()
    processes.end_tree(root.pid, spawner.log)
    assert root.wait() == 3
