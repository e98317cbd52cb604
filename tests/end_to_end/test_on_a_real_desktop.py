import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

# Each waits on the real clock, or for real clicks.
pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's virtual desktop"),
]


@pytest.mark.parametrize(
    "walk",
    [
        "the_main_path",
        "a_weekday_report",
        "a_failed_night",
        "a_week_away",
        "a_crontab",
        "a_month_end",
    ],
)
def test_a_person_gets_through(walk, home, tmp_path):
    variables = os.environ | {"QT_QPA_PLATFORM": "xcb", "PYTHONPATH": str(ROOT / "tests")}
    walkthroughs = Path(__file__).with_name("walkthroughs.py")
    done = subprocess.run(
        [ROOT / "packaging" / "desktop", sys.executable, walkthroughs, walk],
        cwd=tmp_path,
        env=variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0 and "Traceback" not in done.stdout, done.stdout
