"""Controls that the dialogs of runs share."""

from collections.abc import Mapping
from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QComboBox, QDateEdit, QFormLayout

from ..widgets.basics import Label


class DateField(QDateEdit):
    def __init__(self, name: str, day: date) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setCalendarPopup(True)
        self.setDateRange(QDate(1900, 1, 1), QDate(9000, 12, 31))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("8888-88-88") + 52)
        self.set_day(day)

    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())

    def set_day(self, day: date) -> None:
        self.setDate(QDate(day.year, day.month, day.day))


def choice(name: str, captions: Mapping[str, str]) -> QComboBox:
    """`captions` are keyed by value, which is each item's data. Long ones do not widen it."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(12)
    for value, words in captions.items():
        box.addItem(words, value)
    return box


def fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


def caption(text: str) -> Label:
    """For a form's row: as tall as a field, so that their texts are level."""
    label = Label(text)
    label.setFixedHeight(label.fontMetrics().height() + 16)
    return label


def form_layout() -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(8)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout
