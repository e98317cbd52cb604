"""A program that presses Ctrl+C, once, in each console of the processes that it is given.

A process can be in only one console, so Tickwell cannot do this without leaving its own.
"""

import sys

assert sys.platform == "win32"

from ctypes import WinDLL  # noqa: E402
from ctypes.wintypes import DWORD  # noqa: E402

_CTRL_C = 0


def press_ctrl_c(pids: set[int]) -> None:
    kernel = WinDLL("kernel32")
    while pids:
        kernel.FreeConsole()
        if kernel.AttachConsole(pids.pop()):
            kernel.SetConsoleCtrlHandler(None, True)  # This process hears it too.
            sharing = (DWORD * 4096)()
            kernel.GetConsoleProcessList(sharing, len(sharing))
            pids -= set(sharing)
            kernel.GenerateConsoleCtrlEvent(_CTRL_C, 0)


if __name__ == "__main__":
    press_ctrl_c(set(map(int, sys.argv[1:])))
