"""The list of a workflow's jobs, or of its triggers. The selected one is the one being edited."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QListWidget

from ..widgets.basics import as_tooltip
from .draft import Draft, Scope


class PartList(QListWidget):
    def __init__(self, draft: Draft, scope: Scope, words: Callable[[], list[str]]) -> None:
        super().__init__()
        self._draft, self._words = draft, words
        self._scope: Scope = scope
        self._shown: list[str] = []
        self.row_height = self.fontMetrics().height() + 11
        self.setAccessibleName(f"{scope.title()}s")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListWidget::item { padding: 0 6px; }")
        self.currentRowChanged.connect(self._chosen)

    def _chosen(self, index: int) -> None:
        self._draft.select(self._scope, index)
        QTimer.singleShot(0, self, self.load)  # Back, if the draft would not turn.

    def load(self) -> None:
        words = self._words()
        with QSignalBlocker(self):
            if len(words) != len(self._shown):
                self.clear()
                self.addItems([""] * len(words))
                self._shown = [""] * len(words)
            for index, (old, new) in enumerate(zip(self._shown, words, strict=True)):
                if old != new:
                    item = self.item(index)
                    item.setText(new)
                    item.setToolTip(as_tooltip(new))
                    item.setSizeHint(QSize(0, self.row_height))
            self._shown = words
            self.setCurrentRow(self._draft.indexes[self._scope])
