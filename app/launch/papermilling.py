"""Running a notebook through papermill. This is the job's own process."""

import json
import logging
import os
import sys
import warnings
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import papermill
from papermill.translators import PythonTranslator, RTranslator, papermill_translators
from traitlets.config import Config

from .documents import NotebookPlan, as_r
from .environment import own_python, read_environment


class _Day(str):
    """papermill also writes the values as JSON, which has no dates."""


def _typed(value: Any) -> Any:
    return date.fromisoformat(value) if isinstance(value, _Day) else value


class _Python(PythonTranslator):
    @classmethod
    def translate(cls, val: Any) -> str:
        val = _typed(val)
        if isinstance(val, date):  # An import statement could shadow the notebook's own names.
            return f'__import__("datetime").date({val.year}, {val.month}, {val.day})'
        return repr(val)


class _R(RTranslator):
    @classmethod
    def translate(cls, val: Any) -> str:
        return as_r(_typed(val))


def _offer_kernel(plan: NotebookPlan, folder: Path) -> None:
    """Under the notebook's own kernel name, so that the executed copy opens as it does."""
    spec = {"argv": plan.kernel, "language": plan.language, "display_name": plan.kernel_name}
    (home := folder / "kernels" / plan.kernel_name).mkdir(parents=True)
    (home / "kernel.json").write_text(json.dumps(spec))
    others = filter(None, [os.environ.get("JUPYTER_PATH")])
    os.environ["JUPYTER_PATH"] = os.pathsep.join([str(folder), *others])


def _private_sockets(folder: str) -> Config:
    """Any user of the computer could listen to a kernel's ports. Windows has nothing else."""
    sockets = {"transport": "ipc", "ip": f"{folder}/kernel"}
    return Config(KernelManager={} if sys.platform == "win32" else sockets)


def _leave_the_bundle() -> None:
    """A bundle sets variables as it starts, which the kernel must not inherit."""
    of_the_job = {name: os.environ[name] for name in os.environ if name.startswith("TICKWELL_")}
    variables = read_environment() | of_the_job
    os.environ.clear()
    os.environ.update(variables)


def _unformatted(path: str) -> str:
    """papermill fills in any {name} in a path."""
    return path.replace("{", "{{").replace("}", "}}")


def run_notebook(plan_file: Path) -> int:
    plan = msgspec.json.decode(plan_file.read_bytes(), type=NotebookPlan)
    dates = {name: _Day(plan.values[name]) for name in plan.dates}
    papermill_translators.register("python", _Python)
    papermill_translators.register("r", _R)
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    if own_python() is None:
        _leave_the_bundle()
    # A socket's path has about 100 characters, which the user's own TMPDIR may pass.
    with TemporaryDirectory(dir=None if sys.platform == "win32" else "/tmp") as folder:
        _offer_kernel(plan, Path(folder))
        try:
            papermill.execute_notebook(
                _unformatted(plan.notebook),
                _unformatted(plan.copy),
                plan.values | dates,
                kernel_name=plan.kernel_name,
                language=plan.language,
                config=_private_sockets(folder),
                progress_bar=False,
                log_output=True,
                stdout_file=sys.stdout,
                stderr_file=sys.stderr,
            )
        except papermill.PapermillExecutionError as error:
            print(*error.traceback, sep="\n")
            print(f"{error.ename}: {error.evalue}")
            return 1
    return 0
