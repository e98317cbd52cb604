"""What runs a script, and the ways of finding a program."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from glob import glob
from os.path import expanduser, expandvars
from pathlib import Path

from msgspec import Struct

from ...models.errors import InputError
from .environment import base_environment

EXE = ".exe" if sys.platform == "win32" else ""
_SECONDS_TO_ANSWER = 60
_NO_CONSOLE = subprocess.CREATE_NO_WINDOW if sys.platform == "win32" else 0


class Runner(Struct, frozen=True):
    words: str  # For the editor: "Python from ~/reports/.venv".
    command: tuple[str, ...]  # The script and its arguments follow.
    variables: dict[str, str] = {}  # What activating the environment sets.


def short(path: Path | str) -> str:
    with suppress(ValueError):
        return str(Path("~") / Path(path).relative_to(Path.home()))
    return str(path)


def usual_places(patterns: Iterable[str]) -> list[str]:
    """What the patterns match. Within one, the latest version comes first."""
    expanded = (expanduser(expandvars(pattern)) for pattern in patterns)
    return [path for pattern in expanded for path in sorted(glob(pattern), reverse=True)]


def find_program(name: str, *patterns: str, path: str = "") -> str | None:
    """On the user's PATH, or else where its installer puts it."""
    on_path = shutil.which(name, path=path or base_environment()["PATH"])
    return on_path or next(iter(usual_places(patterns)), None)


def ask(
    command: list[str] | str, folder: Path, variables: dict[str, str] | None = None
) -> bytes | None:
    """What a program prints, or None if it fails. Text is a line for the system shell."""
    try:
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=base_environment() | (variables or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
            creationflags=_NO_CONSOLE,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"looking at the environment in {short(folder)} took too long") from None
    return None if done.returncode else done.stdout
