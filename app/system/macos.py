"""The login entry on macOS: a LaunchAgent."""

import os
import plistlib
import re
import subprocess
from pathlib import Path
from xml.parsers.expat import ExpatError

LABEL = "app.tickwell.Tickwell"


def entry_path() -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def launchctl(verb: str, service: str = "") -> str:
    target = f"gui/{os.getuid()}/{service}".rstrip("/")
    return subprocess.run(["/bin/launchctl", verb, target], capture_output=True, text=True).stdout


def starts_at_login(command: list[str]) -> bool:
    try:
        agent = plistlib.loads(entry_path().read_bytes())
    except (ValueError, ExpatError):
        return False
    if agent.get("ProgramArguments") != command or not agent.get("RunAtLoad"):
        return False
    return not re.search(rf'"{LABEL}" => (disabled|true)', launchctl("print-disabled"))


def add_login_entry(command: list[str]) -> None:
    agent = {
        "Label": LABEL,
        "AssociatedBundleIdentifiers": [LABEL],
        "ProgramArguments": command,
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",  # Otherwise launchd throttles Tickwell and its jobs.
        "AbandonProcessGroup": True,
    }
    entry_path().parent.mkdir(parents=True, exist_ok=True)
    entry_path().write_bytes(plistlib.dumps(agent))
    launchctl("enable", LABEL)


def remove_login_entry() -> None:
    entry_path().unlink(missing_ok=True)
