"""The variables that every job starts with."""

import os
import subprocess
import sys
from functools import cache

from ...models.parameters import RESERVED


@cache
def _login_path() -> str:
    """A program started from the desktop lacks what the user's profile adds to PATH."""
    shell = os.environ.get("SHELL")
    if sys.platform == "win32" or not shell:
        return ""
    try:
        printed = subprocess.run(
            [shell, "-l", "-c", "printenv PATH"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=5,
            start_new_session=True,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(printed).strip().rpartition("\n")[2]


@cache
def base_environment() -> dict[str, str]:
    variables = dict(os.environ)
    for name in RESERVED:
        if name != "home":
            variables.pop(f"TICKWELL_{name.upper()}", None)
    folders = os.pathsep.join((_login_path(), variables.get("PATH", os.defpath))).split(os.pathsep)
    variables["PATH"] = os.pathsep.join(dict.fromkeys(filter(None, folders)))
    return variables | {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
