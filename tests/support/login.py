"""Keeps every test away from the login items of whoever runs it."""

import os
import sys
from contextlib import suppress

import pytest

from tickwell.app.system import macos


@pytest.fixture(autouse=True)
def own_login_items(tmp_path, monkeypatch):
    """On Windows and macOS this holds only in the test's own process."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(macos, "entry_path", lambda: tmp_path / "LaunchAgents" / "agent.plist")
    monkeypatch.setattr(macos, "launchctl", lambda *_: "")
    if sys.platform != "win32":
        yield
        return
    import winreg

    from tickwell.app.system import windows

    keys = {name: rf"Software\TickwellTest{name}{os.getpid()}" for name in ("RUN", "APPROVED")}
    for name, key in keys.items():
        monkeypatch.setattr(windows, name, key)
    yield
    for key in keys.values():
        with suppress(FileNotFoundError):
            winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)
