"""The end of Tickwell's own log."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase, QTextCursor
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from ..widgets.basics import ElidedLabel
from ..widgets.dialogs import Dialog

_BYTES_SHOWN = 50_000


def _end_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            start = file.seek(max(path.stat().st_size - _BYTES_SHOWN, 0))
            text = file.read().decode(errors="replace")
    except FileNotFoundError:
        return ""
    return text.partition("\n")[2] if start else text


class OwnLogDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path) -> None:
        super().__init__(parent, "The end of Tickwell's own log", 760)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Log")
        self.text.setPlaceholderText("Nothing has been written yet.")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setMinimumHeight(360)
        self.body.addWidget(ElidedLabel(str(path), "muted"))
        self.body.addWidget(self.text, 1)
        self.add_button("Copy", lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        self.add_button("Close", self.accept, "primary")
        try:
            self.text.setPlainText(_end_of(path))
        except OSError as error:
            self.show_error(error)
        self.text.moveCursor(QTextCursor.MoveOperation.End)
