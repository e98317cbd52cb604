"""Making a job's process, finding it again, and ending its whole tree."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from .preparing import Prepared

SECONDS_TO_END_POLITELY = 5


def spawn(prepared: Prepared, log: Path) -> subprocess.Popen[bytes]:
    """Output goes straight to the file, so the job outlives a crash of Tickwell."""
    with log.open("ab", buffering=0) as output:
        return subprocess.Popen(
            prepared.arguments,
            shell=isinstance(prepared.arguments, str),
            cwd=prepared.folder,
            env=prepared.variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=subprocess.CREATE_NO_WINDOW if sys.platform == "win32" else 0,
        )


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def marked(log: Path) -> list[psutil.Process]:
    """The processes of one attempt, oldest first: they inherit its TICKWELL_LOG."""
    found = []
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if pid != os.getpid() and process.environ().get("TICKWELL_LOG") == str(log):
                found.append((process.create_time(), pid, process))
    return [process for _, _, process in sorted(found)]


def find_again(log: Path, pid: int | None, created: float | None) -> psutil.Process | None:
    """An attempt's first process, if it is still alive. A process id alone may be reused."""
    if pid and created:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if abs(process.create_time() - created) < 1:
                return process if is_alive(process) else None
    return next((each for each in marked(log) if pid in (None, each.pid)), None)


def end_tree(pid: int, log: Path) -> None:
    """Ask every process of the attempt to end, then make them."""

    def tree() -> set[psutil.Process]:
        members = set(marked(log))
        with suppress(psutil.Error):
            root = psutil.Process(pid)
            members |= {root, *root.children(recursive=True)}
        return set(filter(is_alive, members))

    members = tree()
    _signal(pid, members, politely=True)
    deadline = time.monotonic() + SECONDS_TO_END_POLITELY
    while any(map(is_alive, members)) and time.monotonic() < deadline:
        time.sleep(0.05)
    _signal(pid, members | set(marked(log)), politely=False)


def _signal(group: int, members: set[psutil.Process], *, politely: bool) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(group, signal.SIGTERM if politely else signal.SIGKILL)
    for process in members:
        with suppress(psutil.Error, OSError):
            if not politely:
                process.kill()
            elif sys.platform == "win32" or os.getpgid(process.pid) != group:
                process.terminate()
