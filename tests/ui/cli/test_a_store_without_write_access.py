import os
import subprocess
import sys

import pytest

from support.command_line import TICKWELL
from support.definitions import workflow

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's permissions")


def without_privilege(*arguments):
    """Root ignores a file's permissions unless it gives that power up."""
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"]
    command = [*(drop if os.geteuid() == 0 else []), *TICKWELL, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_it_can_be_read_but_not_changed(cli, home):
    cli.load(workflow())
    cli("run", "Report")
    commands = (("list", "--json"), ("runs", "--json"), ("export",), ("why", "Report", "--json"))
    readings = {command: cli(*command).stdout for command in commands}
    before = home.store.read_bytes()
    home.store.chmod(0o400)
    home.folder.chmod(0o500)
    try:
        for reading, printed in readings.items():
            done = without_privilege(*reading)
            assert (done.returncode, done.stdout) == (0, printed), done.stderr
        for changing in (["off", "Report"], ["run", "Report"], ["pause"], ["serve"]):
            done = without_privilege(*changing)
            assert (done.returncode, "no write access" in done.stderr) == (2, True), done.stderr
    finally:
        home.folder.chmod(0o700)
    assert home.store.read_bytes() == before
