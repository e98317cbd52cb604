"""Captioned fields, each tied to one key of the draft."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from ....models.errors import InputError
from ..widgets.basics import Label, Part, boxed, column, row, set_style
from ..widgets.inputs import Control
from ..wording import sentence_case
from .draft import Draft, Problem, Scope

When = Callable[[], object]
NARROW = 0  # For captions as wide as those of the schedule form.


def _always() -> bool:
    return True


def captioned(caption: str, content: Part, characters: int = 14) -> QWidget:
    label = Label(caption, "muted", wrap=True)
    width = label.fontMetrics().horizontalAdvance("0" * characters or "Count from")
    label.setFixedWidth(width + 10)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    label.setContentsMargins(0, 7 if caption else 0, 0, 0)
    line = row(label, content)
    line.setStretch(1, 1)
    return boxed(line)


@dataclass
class Field:
    scope: Scope
    key: str
    control: Control
    error: Label
    write: Callable[[Any], object]
    applies: When
    turn: int = -1
    shown: Any = None


class Form(QWidget):
    def __init__(self, draft: Draft, *, only_ones: bool = False, characters: int = 14) -> None:
        """With `only_ones`, a job's or a trigger's fields show while it is the only one."""
        super().__init__()
        self.draft, self._only_ones, self._characters = draft, only_ones, characters
        self.is_folded = False
        self._fields: list[Field] = []
        self._parts: list[tuple[QWidget, When]] = []
        self.body = column(spacing=9)
        self.setLayout(self.body)
        draft.changed.connect(self.load)
        draft.settled.connect(self.load)

    def place(self, widget: QWidget, scope: Scope = "workflow", when: When = _always) -> When:
        def applies() -> bool:
            count = self.draft.count(scope)
            return (count == 1 if self._only_ones else count > 0) and bool(when())

        self.body.addWidget(widget)
        self._parts.append((widget, applies))
        return applies

    def note(self, text: str, scope: Scope = "workflow", when: When = _always) -> None:
        self.place(Label(text, "muted", wrap=True), scope, when)

    def heading(self, text: str, scope: Scope = "workflow", when: When = _always) -> None:
        label = Label(text, "heading")
        label.setContentsMargins(0, 6, 0, 0)
        self.place(label, scope, when)

    def add(
        self,
        scope: Scope,
        key: str,
        caption: str | None,
        control: Control,
        *beside: QWidget | str,
        hint: str = "",
        when: When = _always,
        write: Callable[[Any], object] | None = None,
    ) -> None:
        """`write` takes the place of setting the key, and may raise InputError."""
        line = row(control)
        for each in beside:
            line.addWidget(Label(each, "muted", wrap=True) if isinstance(each, str) else each)
        is_narrow = control.maximumWidth() < 1000 or (
            control.sizePolicy().horizontalPolicy() != QSizePolicy.Policy.Expanding
            and control.layout() is None
        )
        if beside and isinstance(beside[-1], str):
            line.setStretch(len(beside), 1)
        elif is_narrow:
            line.addStretch(1)
        else:
            line.setStretch(0, 1)
        error = Label("", "error", wrap=True)
        error.hide()
        content = column(line, error, spacing=4)
        if hint:
            content.addWidget(Label(hint, "muted", wrap=True))
        whole = boxed(content) if caption is None else captioned(caption, content, self._characters)
        write = write or (lambda value: self.draft.set(scope, **{key: value}))
        field = Field(scope, key, control, error, write, self.place(whole, scope, when))
        control.edited.connect(partial(self._write, field))
        self._fields.append(field)

    def _write(self, field: Field) -> None:
        draft = self.draft
        spot: tuple[Scope, str] = field.scope, field.key
        draft.unreadable.pop(spot, None)
        try:
            field.shown = field.control.value()
            field.write(field.shown)
        except InputError as error:
            words = sentence_case(error.cause)
            draft.unreadable[spot] = Problem(
                field.scope, draft.indexes[field.scope], spot[1], words
            )
            draft.put(draft.workflow)

    def load(self) -> None:
        """Touches only what differs, so it is cheap and leaves typing alone."""
        draft = self.draft
        if self.is_folded:
            return
        self.setEnabled(not draft.view_only)
        for widget, applies in self._parts:
            if widget.isHidden() == bool(applies()):
                widget.setHidden(not widget.isHidden())
        for field in self._fields:
            if field.applies():
                self._load(field)

    def _load(self, field: Field) -> None:
        draft, control = self.draft, field.control
        value, turn = getattr(draft.part(field.scope), field.key), draft.turns[field.scope]
        is_stale = value != field.shown and (field.scope, field.key) not in draft.unreadable
        if is_stale or turn != field.turn:
            field.shown, field.turn = value, turn
            control.set_value(value)
        problem = draft.unreadable.get((field.scope, field.key))
        if not (problem and (draft.is_settled or field.error.text())):  # Not in mid-word.
            problem = draft.problem
        words = problem.words if problem and self._is_about(field, problem) else ""
        if words and hasattr(control, "problem") and control.problem():
            words = ""  # It says so itself, on the very field.
        if words != field.error.text():
            field.error.show_text(words)
            control.setAccessibleDescription(words)
            if isinstance(control, QLineEdit):
                set_style(control, "invalid", bool(words))

    def _is_about(self, field: Field, problem: Problem) -> bool:
        key = "script" if problem.is_omission and field.key in ("command", "shell") else field.key
        spot = field.scope, self.draft.indexes[field.scope], key
        return spot == (problem.scope, problem.index, problem.key)

    def control_for(self, problem: Problem) -> Control | None:
        fields = (each for each in self._fields if self._is_about(each, problem) and each.applies())
        return next((field.control for field in fields), None)
