from support.definitions import python, workflow
from support.watching import watching


def test_a_folder_is_checked_and_a_file_run_by_hand(cli, tmp_path):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "[b]old.csv").write_text("abc")
    cli.load(watching("inbox", job=python("pass")) + workflow())
    (tmp_path / "inbox" / "new.csv").write_text("a")
    found = {
        each["path"]: (each["state"], each["size"]) for each in cli.json("watch", "check", "Load")
    }
    assert found == {
        str(tmp_path / "inbox" / "[b]old.csv"): ("left_alone", 3),
        str(tmp_path / "inbox" / "new.csv"): ("new", 1),
    }
    printed = cli("watch", "check", "Load").stdout
    assert "2 files match *.csv" in printed and "[b]old.csv" in printed
    assert "watches no folder" in cli("watch", "check", "Report", status=2).stderr
    assert "--file" in cli("run", "Load", status=2).stderr
    cli("run", "Load", "--file", "inbox/new.csv")
    (tmp_path / "inbox").rename(tmp_path / "away")
    assert "it is not there" in cli("watch", "check", "Load", status=2).stderr
