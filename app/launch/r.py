"""R, R Markdown and Quarto."""

import os
import sys
from pathlib import Path

from ...models.errors import InputError
from . import conda
from .environment import base_environment
from .pythons import conda_project, environments_in
from .runner import EXE, Runner, find_program, short

_R_PLACES = (
    "$PROGRAMFILES/R/R-*/bin/Rscript.exe",
    "$LOCALAPPDATA/Programs/R/R-*/bin/Rscript.exe",
    "/Library/Frameworks/R.framework/Resources/bin/Rscript",
)
_QUARTO_FOLDERS = (
    "$PROGRAMFILES/Quarto/bin",
    "$LOCALAPPDATA/Programs/Quarto/bin",
    "$PROGRAMFILES/RStudio/resources/app/bin/quarto/bin",
    "/Applications/quarto/bin",
    "/Applications/RStudio.app/Contents/Resources/app/quarto/bin",
    "/opt/quarto/bin",
    "/usr/lib/rstudio/resources/app/bin/quarto/bin",
)


def in_utf8() -> dict[str, str]:
    """A service has no locale, and R would then garble every accent."""
    if sys.platform == "win32" or any(map(base_environment().get, ("LC_ALL", "LC_CTYPE", "LANG"))):
        return {}
    return {"LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}


def r_in(environment: Path) -> Runner:
    variables = conda.activated(environment)
    if program := find_program("Rscript", path=variables["PATH"]):
        return Runner(f"R from {short(environment)}", (program,), in_utf8() | variables)
    raise InputError(f"the environment {short(environment)} has no R; install r-base there")


def r_for(script: Path) -> Runner:
    for folder in script.parents:
        for found in filter(None, (*environments_in(folder), conda_project(folder))):
            if any(found.glob("conda-meta/r-base-*")):
                return r_in(found)
    if program := find_program("Rscript", *_R_PLACES):
        return Runner(f"R from {short(program)}", (program,), in_utf8())
    raise InputError("R is not installed; install it from r-project.org, or choose its Rscript")


def with_pandoc(r: Runner) -> Runner:
    """RStudio brings its own, which R does not find when it is started from elsewhere."""
    inside = [f"{each}/tools{arch}/pandoc{EXE}" for each in _QUARTO_FOLDERS for arch in ("", "/*")]
    path = r.variables.get("PATH", "")
    pandoc = find_program("pandoc", f"$RSTUDIO_PANDOC/pandoc{EXE}", *inside, path=path)
    if pandoc is None:
        raise InputError("R Markdown needs pandoc; install it from pandoc.org, or install RStudio")
    variables = r.variables | {"RSTUDIO_PANDOC": os.path.dirname(pandoc)}
    return Runner(f"{r.words}, with pandoc", r.command, variables)


def quarto(variables: dict[str, str]) -> str:
    places = (f"{folder}/quarto{EXE}" for folder in _QUARTO_FOLDERS)
    if program := find_program("quarto", *places, path=variables.get("PATH", "")):
        return program
    raise InputError("Quarto is not installed; install it from quarto.org")
