"""A job's processes on Linux and macOS: a session of their own."""

import os
import signal
import subprocess
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import IO

import psutil


def start(
    arguments: list[str] | str, folder: Path, variables: dict[str, str], output: IO[bytes]
) -> subprocess.Popen[bytes]:
    """Text is a line for the shell. Popen looks on the PATH of `variables`, and from `folder`."""
    if isinstance(arguments, list):
        arguments = [os.path.expanduser(arguments[0]), *arguments[1:]]
    return subprocess.Popen(
        arguments,
        shell=isinstance(arguments, str),
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
    )


class Group(AbstractContextManager["Group"]):
    """The session that a job's first process leads. Its number is not reused while it has any."""

    def __init__(self, leader: int) -> None:
        self.leader = leader

    def __exit__(self, *error: object) -> None:
        pass

    def pids(self) -> list[int]:
        found = []
        for pid in psutil.pids():
            with suppress(OSError):
                if pid and os.getsid(pid) == self.leader:
                    found.append(pid)
        return found

    def ask_to_end(self, members: Iterable[psutil.Process]) -> None:
        """Each hears it once: many programs take a second signal to mean "at once"."""
        for number in (signal.SIGTERM, signal.SIGCONT):
            with suppress(OSError):
                os.killpg(self.leader, number)
            for process in members:
                with suppress(psutil.Error, OSError):
                    if os.getpgid(process.pid) != self.leader:
                        process.send_signal(number)

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self.leader, signal.SIGKILL)
