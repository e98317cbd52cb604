import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.spawning import Spawner
from tickwell.app.system.windows_commands import command_line
from tickwell.models.errors import InputError

WINDOWS = sys.platform == "win32"
on_windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows")

HOSTILE = [
    "plain",
    "two words",
    "",
    "a&echo.>pwned",
    "a|echo.>pwned",
    "!PATH!",
    "^",
    "a^&b",
    "(a) <b> ;c ,d =e",
    "it's $(touch pwned) `touch pwned`",
    "Zürich 東京",
    "C:\\folder\\",
    "C:\\my folder\\",
]
BEYOND_CMD = ['say "hi"', '"&echo.>pwned&"', "one\necho.>pwned", "one\rtwo", "%PATH%", "100%"]


@pytest.fixture
def spawner(tmp_path):
    return Spawner(tmp_path)


def program(path, says):
    path.parent.mkdir(parents=True, exist_ok=True)
    if WINDOWS:
        path.with_name(f"{path.name}.cmd").write_text(f"@echo {says}\n")
    else:
        path.write_text(f"#!/bin/sh\necho {says}\n")
        path.chmod(0o755)


def test_any_value_reaches_a_program_unchanged(spawner):
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    assert json.loads(spawner.run([*echo, *HOSTILE, *BEYOND_CMD])) == HOSTILE + BEYOND_CMD


def test_a_command_is_found_on_the_jobs_own_path(spawner, tmp_path):
    program(tmp_path / "first" / "refresh", "first")
    program(tmp_path / "second" / "refresh", "second")
    program(tmp_path / "refresh", "beside")
    path = os.pathsep.join(str(tmp_path / name) for name in ("gone", "first", "second"))
    assert spawner.run(["refresh"], PATH=path) == "first"
    assert spawner.run(["./refresh"], PATH=path) == "beside"
    assert spawner.run(["second/refresh"], PATH=path) == "second"


def test_a_command_may_be_in_the_home_folder(spawner, tmp_path, monkeypatch):
    program(tmp_path / "me" / "refresh", "mine")
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(tmp_path / "me"))
    assert spawner.run(["~/refresh"]) == "mine"


def test_a_command_is_not_found_where_tickwell_was_started(spawner, tmp_path, monkeypatch):
    program(tmp_path / "elsewhere" / "refresh", "wrong")
    monkeypatch.chdir(tmp_path / "elsewhere")
    for name in ("refresh", "./refresh"):
        with pytest.raises(FileNotFoundError) as error:
            spawner.start([name])
        assert error.value.filename == name


def test_a_job_has_no_standard_input(spawner):
    assert spawner.run([sys.executable, "-c", "print(repr(open(0).read()))"]) == "''"


def test_a_shell_line_keeps_its_quotes_and_exit_code(spawner):
    line = f'"{sys.executable}" -c "print(6 * 7)" && "{sys.executable}" -c "exit(4)"'
    assert spawner.run(line, status=4) == "42"


@on_windows
def test_a_job_has_a_console_with_no_window(spawner):
    ask = "import ctypes; k = ctypes.windll.kernel32; print(k.GetConsoleWindow(), k.GetConsoleCP())"
    child = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {ask!r}])"
    for code in (ask, child):
        window, code_page = map(int, spawner.run([sys.executable, "-c", code]).split())
        assert not window
        assert code_page  # Without a console, each program that it starts would open one.


@on_windows
def test_a_jobs_variable_replaces_one_spelt_in_another_case(spawner, tmp_path):
    program(tmp_path / "tools" / "refresh", "found")
    assert spawner.run(["refresh"], Path=f'"{tmp_path / "tools"}"') == "found"


@on_windows
def test_a_document_is_not_taken_for_a_program(spawner, tmp_path):
    (tmp_path / "report.xlsx").touch()
    with pytest.raises(InputError, match="not a program"):
        spawner.start(["report.xlsx"])


@on_windows
@pytest.mark.parametrize("name", ["echo.bat", "R&D (100%) %OS% ^!/my echo.CMD"])
def test_hostile_values_reach_a_batch_file_unchanged(spawner, tmp_path, name):
    (tmp_path / "show.py").write_text(
        "import json, os\nprint(json.dumps([os.environ[f'WORD{n}'][1:-1] for n in range(1, 10)]))\n"
    )
    batch = tmp_path / name
    batch.parent.mkdir(exist_ok=True)
    lines = [f'@set "WORD{n}=[%~{n}]"' for n in range(1, 10)]
    batch.write_text("\n".join([*lines, f'@"{sys.executable}" show.py', "@exit /b 7"]))
    for values in (HOSTILE[:9], HOSTILE[-9:]):
        assert json.loads(spawner.run([str(batch), *values], status=7)) == values
    assert not list(tmp_path.rglob("pwned*"))


@pytest.mark.parametrize("value", [*BEYOND_CMD, "x" * 9000], ids=range(7))
def test_what_a_batch_file_cannot_be_given_is_refused(tmp_path, value):
    (tmp_path / "load.bat").touch()
    with pytest.raises(InputError, match="TICKWELL_<NAME> variable"):
        command_line(["load", value], tmp_path, {})


@on_windows
def test_a_disguised_batch_file_is_still_one(spawner, tmp_path):
    (tmp_path / "load.bat").touch()
    with pytest.raises(InputError, match="double quote"):
        spawner.start(["load.bat. .", '"&echo.>pwned&"'])


@on_windows
def test_those_values_reach_a_batch_file_in_a_variable(spawner, tmp_path):
    show = subprocess.list2cmdline([sys.executable, "show.py"])
    (tmp_path / "show.py").write_text("import os; print(ascii(os.environ['TICKWELL_NOTE']))")
    (tmp_path / "load.bat").write_text(f"@{show}\n")
    value = " ".join(BEYOND_CMD)
    assert spawner.run(["load"], TICKWELL_NOTE=value) == ascii(value)


def test_command_prompt_is_not_given_what_it_would_silently_get_wrong(tmp_path):
    with pytest.raises(InputError, match="only one line"):
        command_line("extract\nload", tmp_path, {})
    with pytest.raises(InputError, match="network folder"):
        command_line("del *.tmp", Path(r"\\server\share"), {})
