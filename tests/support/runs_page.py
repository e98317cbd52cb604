"""Reading and using the Runs page."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from .gui import find, settle, wait_for


def rows(page, *columns):
    """The words of each row that has been read, in these columns."""
    settle(page.backend)
    model = page.table.model()
    return [
        " | ".join(model.index(row, column).data() for column in columns)
        for row in range(model.rowCount())
    ]


def click_cell(view, row, column=0):
    index = view.model().index(row, column)
    view.scrollTo(index)
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center()
    )


def pick(parent, button, item):
    """Choose from a button's menu."""
    menu = find(parent, button).menu()
    menu.popup(parent.pos())
    action = next(action for action in menu.actions() if action.text() == item)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def dialog(backend):
    opened = wait_for(QApplication.activeModalWidget)
    settle(backend)
    return opened


def in_view(log):
    """The lines of a log that are on screen."""
    last = log.cursorForPosition(log.viewport().rect().bottomLeft()).blockNumber()
    return log.toPlainText().split("\n")[log.firstVisibleBlock().blockNumber() : last + 1]


def write_log(home, run, content, job="main", attempt=1):
    path = home.log(run.id, job, attempt)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
