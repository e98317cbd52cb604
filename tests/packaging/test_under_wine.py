"""Every test that is not heavy, again, on Windows Python."""

import sys
from xml.etree import ElementTree

import pytest

from support import ROOT
from support.installed import WINE_PYTHON, succeed

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Wine"),
]

# What Wine is here for, so skipping one of these is a failure.
ESSENTIAL = {
    "test_stop_ends_every_process_however_it_hides",
    "test_a_job_has_a_console_with_no_window",
    "test_hostile_values_reach_a_batch_file_unchanged",
    "test_windows_starts_the_entry_with_its_arguments_intact",
    "test_task_manager_may_switch_it_off_and_tickwell_on_again",
}


def test_the_tests_pass_on_windows_python(tmp_path, monkeypatch):
    for name in ("TZ", "XDG_CONFIG_HOME"):  # Each test sets its own, and pip needs the real ones.
        monkeypatch.delenv(name)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")  # Wine spells file names in the locale's encoding.
    report = tmp_path / "report.xml"
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--junitxml={report}"]
    succeed(*WINE_PYTHON, "-m", "pytest", "-m", "not heavy", *options, cwd=ROOT)
    cases = list(ElementTree.parse(report).iter("testcase"))
    passed = [case.attrib["name"] for case in cases if case.find("skipped") is None]
    assert ESSENTIAL - {name.partition("[")[0] for name in passed} == set()
    assert len(passed) > 0.9 * len(cases)
