"""The rows of the Workflows page. A card is read from the store only when it is looked at."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from .cards import GroupHeading, WorkflowCard, group_heading
from .commands import Commands

Index = QModelIndex | QPersistentModelIndex
Key = int | str  # A workflow's id, or a group's name.

_MOST_KEPT = 200


class CardModel(QAbstractListModel):
    def __init__(self, commands: Commands) -> None:
        super().__init__(commands)
        self.commands = commands
        self.keys: list[Key] = []
        self._listing: list[tuple[int, str]] = []
        self._group_sizes: dict[str, int] = {}
        self._read: dict[Key, WorkflowCard | GroupHeading] = {}

    def set_listing(self, listing: list[tuple[int, str]]) -> None:
        if listing == self._listing:
            return
        self.beginResetModel()
        self._listing, self.keys = listing, []
        for group, members in groupby(listing, itemgetter(1)):
            ids = list(map(itemgetter(0), members))
            self._group_sizes[group] = len(ids)
            self._read.pop(group, None)
            self.keys += [group, *ids] if group else ids
        self.endResetModel()

    def forget(self) -> None:
        self._read.clear()

    def item(self, key: Key) -> WorkflowCard | GroupHeading:
        if key not in self._read:
            if len(self._read) >= _MOST_KEPT:
                del self._read[next(iter(self._read))]
            if isinstance(key, str):
                self._read[key] = group_heading(self.commands, key, self._group_sizes[key])
            else:
                self._read[key] = WorkflowCard(self.commands, key)
        return self._read[key]

    def at(self, row: int) -> WorkflowCard | GroupHeading:
        return self.item(self.keys[row])

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.at(index.row()).spoken if role == Qt.ItemDataRole.AccessibleTextRole else None
