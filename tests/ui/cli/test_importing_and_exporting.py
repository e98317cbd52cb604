import json
import os
import sys

import pytest

from support.exchange import CRONTAB, task, trigger
from support.tableau_server import SECRET, TableauServer
from tickwell.ui.cli.main import main


@pytest.fixture
def tickwell(home, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        found, printed = main(list(arguments)), capsys.readouterr()
        assert found == status, printed
        return printed.err if status else printed.out

    return run


def switches(tickwell):
    return {row["name"]: row["enabled"] for row in json.loads(tickwell("list", "--json"))}


def test_a_crontab_arrives_off_and_says_how_to_turn_it_on(tickwell, tmp_path):
    (tmp_path / "mine").write_text(CRONTAB + "@reboot /start\n", encoding="utf-8")
    said = tickwell("import", "mine")
    assert "3 added" in said and "--on" in said and "@reboot has no clock time" in said
    assert not any(switches(tickwell).values())
    assert "3 unchanged, 2 turned on" in tickwell("import", "mine", "--on")
    assert switches(tickwell) == {"sales.py north": True, "close.sh": True, "start": False}


def test_one_bad_line_stops_the_import_until_the_user_chooses(tickwell, tmp_path):
    (tmp_path / "mine").write_text("@daily /a\n@daily /b\n61 * * * * /c\n")
    said = tickwell("import", "mine", status=2)
    assert "mine" in said and "Line 3" in said and "--skip-problems" in said
    assert switches(tickwell) == {}
    assert "1 added" in tickwell("import", "mine", "--only", "b")
    assert "Passed over" in tickwell("import", "mine", "--skip-problems")
    assert set(switches(tickwell)) == {"a", "b"}


def test_a_preview_of_a_task_stores_nothing(tickwell, tmp_path, home):
    (tmp_path / "task").write_text(task(trigger()), encoding="utf-16")
    options = ("--timezone", "Asia/Tokyo", "--after", "2027-03-01T00:00Z", "--count", "1", "--json")
    (found,) = json.loads(tickwell("preview", "--file", "task", *options))
    assert (found["name"], found["firings"]) == ("Report", ["2027-03-02T09:00:00+09:00"])
    assert not home.store.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="stands a script in for crontab")
def test_this_computers_crontab_is_read_on_this_computers_clock(tickwell, tmp_path, monkeypatch):
    program = tmp_path / "crontab"
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    program.write_text("#!/bin/sh\necho 'no crontab for analyst' >&2; exit 1")
    program.chmod(0o755)
    assert "no crontab for analyst" in tickwell("import", "--this-computer", status=2)
    program.write_text("#!/bin/sh\ntest \"$*\" = -l && echo '0 5 * * * backup /srv'")
    tickwell("settings", "default_timezone", "Asia/Tokyo")
    tickwell("import", "--this-computer", "--on")
    assert switches(tickwell) == {"backup srv": True}
    assert 'shell = "backup /srv"' in tickwell("export") and "Europe/Berlin" in tickwell("export")


def test_a_tableau_server_is_read_with_a_secret_from_the_environment(tickwell, monkeypatch, home):
    with TableauServer() as server:
        command = ("import", "--tableau", server.address, "--site", "sales")
        assert "TABLEAU_TOKEN_SECRET" in tickwell(*command, status=2)
        monkeypatch.setenv("TABLEAU_TOKEN_SECRET", SECRET)
        said = tickwell(*command, "--token-name", "analyst")
    assert "3 added" in said and "give --timezone" in said
    assert SECRET.encode() not in home.store.read_bytes()


def test_each_format_goes_to_the_terminal_or_to_a_path(tickwell, tmp_path):
    (tmp_path / "mine").write_text("@daily /a\n")
    tickwell("import", "mine", "--on")
    assert tickwell("export", "--format", "ics", "--days", "7").count("BEGIN:VEVENT") == 7
    assert tickwell("export", "--format", "csv").startswith("id,workflow,")
    assert "--output" in tickwell("export", "--format", "airflow", status=2)
    tickwell("export", "--format", "airflow", "--output", "out")
    written = {path.name for path in (tmp_path / "out").rglob("*.*")}
    assert written == {"a_dag.py", "tickwell_plugin.py", "README.txt"}
    assert "missing" in tickwell("export", "--output", "missing/a.toml", status=2)
