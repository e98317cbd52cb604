"""Choosing a workflow, by typing part of its name or from the list."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter

from ....app.store.workflows import Stored
from ..backend import Backend

NONE_CHOSEN = "Choose a workflow: type part of its name, or open the list."


class WorkflowPicker(QComboBox):
    picked = Signal()

    def __init__(self, backend: Backend, workflow_id: int | None) -> None:
        super().__init__()
        self.backend = backend
        self.stored: Stored | None = (
            backend.store.workflows.get(workflow_id) if workflow_id else None
        )
        self._names = QStringListModel(self)
        self.setAccessibleName("Workflow")
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setModel(self._names)
        self.setEditable(True)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        completer = self.completer()
        assert completer
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.setEditText(self.stored.workflow.name if self.stored else "")
        self.currentTextChanged.connect(self._look_up)
        backend.in_background(
            lambda store: [name for name, *_ in store.history.overview()], self._offer, owner=self
        )

    def _offer(self, names: list[str]) -> None:
        typed = self.currentText()
        self.blockSignals(True)
        self._names.setStringList(names)
        self.setCurrentIndex(names.index(typed) if typed in names else -1)
        self.setEditText(typed)
        self.blockSignals(False)
        if len(names) == 1 and not typed:
            self.setCurrentIndex(0)

    def _look_up(self, name: str) -> None:
        if (stored := self.backend.store.workflows.find(name)) != self.stored:
            self.stored = stored
            self.picked.emit()
