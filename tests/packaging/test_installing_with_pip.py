"""Installed outside the checkout, with only the libraries that it declares."""

import os
import shutil
import sys

import pytest

from support import ROOT
from support.command_line import CommandLine
from support.installed import fire, succeed

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX environment's layout"),
]

EVERY_MODULE = """
import importlib, pathlib, tickwell.app
root = pathlib.Path(tickwell.app.__file__).parents[1]
for part in ("app", "models", "ui"):
    for path in (root / part).rglob("*.py"):
        if not path.stem.startswith(("windows", "__")):
            importlib.import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
print(root)
"""


def files_of(root):
    paths = (p for part in ("app", "models", "resources", "ui") for p in (root / part).rglob("*"))
    return {p.relative_to(root) for p in paths if p.is_file() and "__pycache__" not in p.parts}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A copy of the working tree, since a build leaves files that a later one would pick up."""
    folder = tmp_path_factory.mktemp("repository")
    for path in (*files_of(ROOT), "pyproject.toml", "README.md", ".gitignore"):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, folder / path)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    succeed(*git, "init")
    succeed(*git, "add", ".")
    succeed(*git, "commit", "--no-gpg-sign", "-m", "A copy")
    return folder


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    succeed(sys.executable, "-m", "venv", folder)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_is_whole_and_fires_a_schedule(source, repository, environment, home, tmp_path):
    python = environment / "bin" / "python"
    wanted = f"git+{repository.as_uri()}"
    if source == "wheel":  # Which `build` makes from the source archive.
        succeed(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository)
        [wanted] = (tmp_path / "dist").glob("*.whl")
    succeed(python, "-m", "pip", "uninstall", "--yes", "tickwell")
    succeed(python, "-m", "pip", "install", "--no-compile", wanted)

    [package] = environment.glob("lib/*/site-packages/tickwell")
    assert files_of(package) == files_of(repository)
    assert os.path.samefile(succeed(python, "-I", "-c", EVERY_MODULE).strip(), package)

    for name in ("app", "models", "ui"):  # An analyst's own, where the command is typed.
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    (tmp_path / "report.py").write_text("print('売上', 6 * 7)", encoding="utf-8")
    with CommandLine(tmp_path, [environment / "bin" / "tickwell"]) as cli:
        cli.serve()
        assert fire(cli, "report.py") == "売上 42\n"
        cli("examples", "daily-sales")
        cli("run", "Example: daily sales")
