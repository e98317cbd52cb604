import getpass

import pytest

from support import servers
from support.watching import watching

pytestmark = pytest.mark.heavy


def test_an_unknown_key_is_shown_for_approval_and_a_changed_one_refused(
    cli, tmp_path, only_loopback
):
    port, user_key = servers.free_port(), tmp_path / "user"
    first, second = (servers.make_key(tmp_path / name) for name in ("first", "second"))
    servers.make_key(user_key)
    (tmp_path / "a.csv").write_text("a")
    server = f"{servers.LOOPBACK}:{port}"
    side = f'production = {{ variables = {{ SFTP_KEY_FILE = "{user_key}" }} }}'
    folder = f"sftp://{getpass.getuser()}@{server}{tmp_path}"
    with servers.openssh(tmp_path, tmp_path / "first", user_key, port):
        cli.load(f'[[connections]]\nname = "c"\n{side}\n' + watching(folder, connection="c"))
        assert first in cli("watch", "check", "Load", status=2).stderr
        assert first in cli("watch", "trust", "Load", status=2).stderr
        wrong = cli("watch", "trust", "Load", "--fingerprint", second, status=2)
        assert "not the one given" in wrong.stderr
        assert "Accepted" not in (tmp_path / "server.log").read_text()
        cli("watch", "trust", "Load", "--fingerprint", first)
        assert [each["path"] for each in cli.json("watch", "check", "Load")] == [f"{folder}/a.csv"]
    with servers.openssh(tmp_path, tmp_path / "second", user_key, port):
        assert "has changed" in cli("watch", "check", "Load", status=2).stderr
        cli("watch", "trust", "Load", "--fingerprint", second, status=2)
        assert "Accepted" not in (tmp_path / "server.log").read_text()
        cli("watch", "forget", server)
        cli("watch", "trust", "Load", "--fingerprint", second)
        assert "1 file matches" in cli("watch", "check", "Load").stdout
        servers.make_key(tmp_path / "other")
        (tmp_path / "other.pub").replace(f"{user_key}.pub")
        assert "did not accept the sign-in" in cli("watch", "check", "Load", status=2).stderr
