"""The program that runs a script."""

import sys
from collections.abc import Callable
from pathlib import Path

from ...models.errors import InputError
from ...models.spelling import listed
from . import pythons, r
from .notebooks import chunk_languages, kernel_of
from .runner import Runner, find_program, short, usual_places

_PROGRAM_FOLDERS = ("$PROGRAMFILES", "$LOCALAPPDATA/Programs")
_POWERSHELL = ("-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File")


def _chosen(interpreter: str, in_folder: Callable[[Path], Runner] = pythons.python_in) -> Runner:
    """The user's choice is an environment's folder, or a program, perhaps inside one."""
    path = Path(interpreter).expanduser()
    if pythons.is_environment(path):
        return in_folder(path)
    program = find_program(str(path))
    if program is None:
        raise InputError(f"the interpreter {interpreter} is not there")
    inside = next(filter(pythons.is_environment, Path(program).parents[:2]), None)
    return Runner(short(program), (program,), pythons.activated(inside) if inside else {})


def _python(script: Path, interpreter: str) -> Runner:
    return _chosen(interpreter) if interpreter else pythons.python_for(script)


def _notebook(script: Path, interpreter: str) -> Runner:
    """Its command starts the kernel."""
    name, language = kernel_of(script)
    python = _chosen(interpreter) if interpreter else None
    if language == "python":
        python = python or pythons.nearest_python(script)
    if python is None and (kernel := _registered_kernel(name)):
        return kernel
    if language != "python":
        raise InputError(f'the Jupyter kernel "{name}" is not installed; install it for {language}')
    python = python or pythons.system_python()
    pythons.need_package(python, "ipykernel", script.parent)
    command = (*python.command, "-m", "ipykernel_launcher", "-f", "{connection_file}")
    return Runner(python.words, command, python.variables)


def _registered_kernel(name: str) -> Runner | None:
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    try:
        kernel = KernelSpecManager(ensure_native_kernel=False).get_kernel_spec(name)
    except NoSuchKernel:
        return None
    program, *arguments = kernel.argv
    if program.startswith("python") or Path(kernel.resource_dir).is_relative_to(sys.prefix):
        return None  # It means whichever Python runs Jupyter.
    found = _chosen(program)
    words = f"The kernel {kernel.display_name}"
    return Runner(words, (*found.command, *arguments), r.in_utf8() | found.variables | kernel.env)


def _r(script: Path, interpreter: str) -> Runner:
    if not interpreter:
        return r.r_for(script)
    chosen = _chosen(interpreter, r.r_in)
    return Runner(chosen.words, chosen.command, r.in_utf8() | chosen.variables)


def _r_markdown(script: Path, interpreter: str) -> Runner:
    return r.with_pandoc(_r(script, interpreter))


def _quarto(script: Path, interpreter: str) -> Runner:
    """The interpreter is that of its code, or Quarto itself."""
    own = _chosen(interpreter) if Path(interpreter).stem == "quarto" else None
    interpreter, languages = "" if own else interpreter, chunk_languages(script)
    words, variables = "Quarto", own.variables if own else {}
    if languages & {"r", "python"}:
        engine = _r(script, interpreter) if "r" in languages else _python(script, interpreter)
        words, variables = f"Quarto, with {engine.words}", variables | engine.variables
        if len(engine.command) == 1:
            variables["QUARTO_R" if "r" in languages else "QUARTO_PYTHON"] = engine.command[0]
    return Runner(words, (*(own.command if own else (r.quarto(variables),)), "render"), variables)


def _shell_script(script: Path, interpreter: str) -> Runner:
    if interpreter:
        return _chosen(interpreter)
    with script.open("rb") as file:
        first = file.readline(500)
    if sys.platform != "win32" and first.endswith(b"\r\n"):
        raise InputError(f"{script.name} has Windows line endings; save it with LF ones")
    named = first[2:].decode(errors="replace").split() if first.startswith(b"#!") else []
    if named and Path(named[0]).is_file():
        return Runner(" ".join(named), tuple(named))
    # Windows' own bash.exe starts a Linux that sees other paths.
    of_git = usual_places(f"{each}/Git/bin/bash.exe" for each in _PROGRAM_FOLDERS)
    bash = next(iter(of_git), None) if sys.platform == "win32" else find_program("bash", "/bin/sh")
    if bash:
        return Runner(Path(bash).stem, (bash,))
    raise InputError("a .sh file needs bash; install Git for Windows, which brings it")


def _powershell(script: Path, interpreter: str) -> Runner:
    program = interpreter or find_program("pwsh") or find_program("powershell")
    if program is None:
        raise InputError("PowerShell is not installed; install it, so that pwsh is on your PATH")
    chosen = _chosen(program)
    words = f"PowerShell from {chosen.words}"
    return Runner(words, (*chosen.command, *_POWERSHELL), chosen.variables)


def _batch(script: Path, interpreter: str) -> Runner:
    if interpreter:
        return _chosen(interpreter)
    if sys.platform != "win32":
        raise InputError(f"a {script.suffix} file runs only on Windows")
    return Runner("Command Prompt", ())


_FINDERS = {
    ".py": _python,
    ".ipynb": _notebook,
    ".r": _r,
    ".rmd": _r_markdown,
    ".qmd": _quarto,
    ".sh": _shell_script,
    ".ps1": _powershell,
    ".bat": _batch,
    ".cmd": _batch,
}
SCRIPT_SUFFIXES = tuple(_FINDERS)


def find_runner(script: Path, interpreter: str = "") -> Runner:
    """May be slow. Raises InputError saying what to install."""
    if finder := _FINDERS.get(script.suffix.lower()):
        return finder(script, interpreter)
    if interpreter:
        return _chosen(interpreter)
    kinds = listed(SCRIPT_SUFFIXES)
    raise InputError(f"choose the program that runs {script.name}; Tickwell knows {kinds}")
