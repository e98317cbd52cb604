"""Finding a conda environment, and activating it as conda would."""

import json
import os
import sys
from pathlib import Path

from ...models.errors import InputError
from .environment import base_environment
from .runner import ask, short, usual_places

_ROOTS = ("~/*conda*", "~/*mamba*", "~/miniforge*", "~/.conda", "~/.local/share/mamba")
_SHARED_ROOTS = ("/opt/*conda*", "$LOCALAPPDATA/*conda*", "$PROGRAMDATA/*conda*")
_WINDOWS_FOLDERS = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")
_SOURCE_EACH = 'for file; do . "$file" >&2; done; /usr/bin/env -0'


def is_conda(folder: Path) -> bool:
    return os.path.isdir(folder / "conda-meta")


def _known() -> list[Path]:
    """conda and its like list each environment that they make."""
    registry = Path.home() / ".conda" / "environments.txt"
    listed = registry.read_text("utf-8").splitlines() if registry.exists() else []
    roots = (*_ROOTS, *_SHARED_ROOTS, "$MAMBA_ROOT_PREFIX")
    return [
        *map(Path, filter(None, listed)),
        *map(Path, usual_places(f"{r}/envs/*" for r in roots)),
    ]


def named_by(file: Path) -> Path | None:
    """The environment that an environment.yml stands for. None if it is some other file."""
    import yaml

    try:
        wanted = yaml.safe_load(file.read_bytes())
    except yaml.YAMLError:
        raise InputError(f"{short(file)} is not valid YAML") from None
    if not isinstance(wanted, dict) or "dependencies" not in wanted:
        return None
    named = [folder for folder in _known() if folder.name == str(wanted.get("name"))]
    # An exported file keeps the prefix of whoever exported it.
    prefix = [file.parent / str(wanted["prefix"])] if "prefix" in wanted else []
    if found := next(filter(is_conda, (*prefix, *named)), None):
        return found
    raise InputError(
        f"the conda environment of {short(file)} is not on this computer; "
        f"run `conda env create -f {file.name}` in that folder"
    )


def activated(prefix: Path) -> dict[str, str]:
    folders = _WINDOWS_FOLDERS if sys.platform == "win32" else ("bin",)
    path = os.pathsep.join([*(str(prefix / each) for each in folders), base_environment()["PATH"]])
    variables = {"PATH": path, "CONDA_PREFIX": str(prefix), "CONDA_DEFAULT_ENV": prefix.name}
    if (state := prefix / "conda-meta" / "state").exists():
        variables |= json.loads(state.read_bytes()).get("env_vars", {})
    return variables | _set_by_packages(prefix, variables)


def _set_by_packages(prefix: Path, variables: dict[str, str]) -> dict[str, str]:
    """GDAL, Java and others work only once their activation scripts have run."""
    folder = prefix / "etc" / "conda" / "activate.d"
    scripts = sorted(folder.glob("*.bat" if sys.platform == "win32" else "*.sh"))
    if not scripts:
        return {}
    if sys.platform == "win32":
        calls = "".join(f'call "{script.name}" >nul & ' for script in scripts)
        printed = ask(f"{calls}cmd /d /u /c set", folder, variables)
        lines = (printed or b"").decode("utf-16-le", "replace").splitlines()
    else:
        printed = ask(["bash", "-c", _SOURCE_EACH, "bash", *map(str, scripts)], folder, variables)
        lines = os.fsdecode(printed or b"").split("\0")
    if printed is None:
        raise InputError(f"the activation scripts in {short(folder)} failed")
    before = base_environment() | variables
    after = dict(line.split("=", 1) for line in lines if "=" in line[1:])
    changed = {name for name in after if after[name] != before.get(name)}
    return {name: after[name] for name in changed - {"", "_", "PWD", "OLDPWD", "SHLVL"}}
