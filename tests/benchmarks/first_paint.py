"""Open Tickwell's window, or a bare one. Once it is painted, print the time and the memory."""

import os
import sys
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow


def report_when_filled():
    for window in QApplication.topLevelWidgets():
        shown = isinstance(window, QMainWindow) and window.isVisible()
        shown = shown and window.windowHandle().isExposed()
        if shown and not (hasattr(window, "backend") and window.backend.pending):
            window.repaint()
            now = time.time()
            import psutil

            print(now, psutil.Process().memory_info().rss / 2**20, flush=True)
            os._exit(0)
    QTimer.singleShot(1, report_when_filled)


def handle_events(application, usual=QApplication.exec):
    QTimer.singleShot(0, report_when_filled)
    return usual()


QApplication.exec = handle_events
if sys.argv[1] == "bare":
    application = QApplication([])
    bare = QMainWindow()
    bare.resize(1200, 780)
    bare.show()
    application.exec()
else:
    from tickwell.ui.cli.main import main

    main(["--home", sys.argv[1]])
