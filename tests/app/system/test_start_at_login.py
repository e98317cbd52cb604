"""`support.login` points each system's entry at a place of the test's own."""

import json
import plistlib
import subprocess
import sys

import pytest

from support import eventually
from tickwell.app.system import autostart, linux, macos
from tickwell.app.system.autostart import login_command, set_start_at_login, starts_at_login
from tickwell.models.errors import InputError

WINDOWS = sys.platform == "win32"
on_windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows")
if WINDOWS:
    import winreg

    from tickwell.app.system import windows

RECORD = "import json, os, sys; json.dump(sys.argv[2:], open('part', 'w')); "
RECORD += "os.replace('part', sys.argv[1])"
AWKWARD = ["two words", "100%", "%f", "$HOME `id`", 'say "hi"', "back\\slash\\", "東京", "a;b&c"]


@pytest.fixture(params=["linux", "macos", "windows"])
def system(request, monkeypatch, home):
    """The entries of Linux and macOS are files, which any system can write and read."""
    if (request.param == "windows") != WINDOWS:
        pytest.skip("of another system")
    monkeypatch.setattr(autostart, "system", globals()[request.param])


def test_it_is_off_until_switched_on_and_can_be_switched_twice(system):
    assert not starts_at_login()
    for on in (False, True, True, False, False):
        set_start_at_login(on)
        assert starts_at_login() is on


def test_an_entry_for_another_data_folder_is_not_this_one(system, monkeypatch, tmp_path):
    set_start_at_login(True)
    monkeypatch.setenv("TICKWELL_HOME", str(tmp_path / "other"))
    assert not starts_at_login()


def test_an_entry_for_another_copy_is_not_this_one(system, monkeypatch, tmp_path):
    set_start_at_login(True)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "other" / "python"))
    assert not starts_at_login()


def test_the_command_is_tickwell_in_the_tray_with_no_console(home):
    program, *arguments = login_command()
    assert arguments[-3:] == ["--home", str(home.folder), "--minimized"]
    assert program.endswith("pythonw.exe") == WINDOWS
    done = subprocess.run([program, *arguments, "--version"], capture_output=True, text=True)
    assert done.stdout.startswith("tickwell, version")


@pytest.mark.skipif(WINDOWS, reason="its entry is not a file")
def test_an_entry_that_cannot_be_written_is_explained(system, tmp_path):
    for name in ("config", "LaunchAgents"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="login entry cannot be changed"):
        set_start_at_login(True)
    assert not starts_at_login()


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize("folder", ["plain", '50% of $it\'s "mine"'])
def test_a_linux_desktop_starts_the_entry_with_its_arguments_intact(tmp_path, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    linux.add_login_entry([str(python), "-c", RECORD, "seen", *AWKWARD])
    subprocess.run(["desktop-file-validate", linux.entry_path()], check=True)
    subprocess.run(["gio", "launch", linux.entry_path()], cwd=tmp_path, check=True)
    eventually((tmp_path / "seen").exists)
    assert json.loads((tmp_path / "seen").read_text()) == AWKWARD


@pytest.mark.parametrize("line", ["Hidden=true", "X-GNOME-Autostart-enabled = false"])
@pytest.mark.skipif(WINDOWS, reason="of another system")
def test_a_linux_desktop_may_switch_it_off(line):
    linux.add_login_entry(["tickwell"])
    assert linux.starts_at_login(["tickwell"])
    linux.entry_path().write_text(f"{linux.entry_path().read_text()}{line}\n")
    assert not linux.starts_at_login(["tickwell"])


def test_the_launch_agent_runs_at_login_and_leaves_jobs_going():
    macos.add_login_entry(AWKWARD)
    agent = plistlib.loads(macos.entry_path().read_bytes())
    assert agent["ProgramArguments"] == AWKWARD
    assert agent["RunAtLoad"] is agent["AbandonProcessGroup"] is True
    macos.entry_path().write_text("<plist><dict>")
    assert not macos.starts_at_login(AWKWARD)


@pytest.mark.parametrize(("word", "on"), [("disabled", False), ("true", False), ("enabled", True)])
def test_launchd_may_switch_it_off(monkeypatch, word, on):
    macos.add_login_entry(["tickwell"])
    listing = f'disabled services = {{\n\t"other" => disabled\n\t"{macos.LABEL}" => {word}\n}}'
    monkeypatch.setattr(macos, "launchctl", lambda *_: listing)
    assert macos.starts_at_login(["tickwell"]) is on


@on_windows
def test_windows_starts_the_entry_with_its_arguments_intact(tmp_path):
    (tmp_path / "record.py").write_text(RECORD)
    windows.add_login_entry([sys.executable, "record.py", "seen", *AWKWARD])
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, windows.RUN) as key:
        line, kind = winreg.QueryValueEx(key, windows.NAME)
    assert kind == winreg.REG_SZ  # The other kind of text has its % signs expanded.
    subprocess.run(line, cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "seen").read_text()) == AWKWARD


@on_windows
def test_task_manager_may_switch_it_off_and_tickwell_on_again(home):
    set_start_at_login(True)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, windows.APPROVED) as key:
        winreg.SetValueEx(key, windows.NAME, 0, winreg.REG_BINARY, b"\3" + bytes(11))
    assert not starts_at_login()
    set_start_at_login(True)
    assert starts_at_login()


@on_windows
def test_a_command_that_windows_would_ignore_is_refused(monkeypatch):
    monkeypatch.setenv("TICKWELL_HOME", "C:\\" + "long" * 60)
    with pytest.raises(InputError, match="260 characters"):
        set_start_at_login(True)
    assert not starts_at_login()
