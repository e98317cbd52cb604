"""The program that runs a script."""

import shutil
import sys
from pathlib import Path

from msgspec import Struct

from ...models.errors import InputError
from .environment import base_environment

SCRIPT_SUFFIXES = (".py", ".sh", ".bat", ".cmd")


class Runner(Struct, frozen=True):
    words: str  # For the editor: "Python from ~/reports/.venv".
    command: tuple[str, ...]  # The script and its arguments follow.
    variables: dict[str, str] = {}  # What activating the environment sets.


def find_runner(script: Path, interpreter: str = "") -> Runner:
    """May be slow. Raises InputError saying what to install."""
    suffix = script.suffix.lower()
    if interpreter:
        return Runner(interpreter, (str(Path(interpreter).expanduser()),))
    if suffix == ".py":
        path = base_environment()["PATH"]
        python = shutil.which("python3", path=path) or sys.executable
        return Runner(f"Python from {python}", (python,))
    if suffix == ".sh":
        return Runner("bash", ("bash",))
    if suffix in (".bat", ".cmd") and sys.platform == "win32":
        return Runner("Command Prompt", ())
    raise InputError(f"Tickwell does not know what runs a {suffix} file here", "script")
