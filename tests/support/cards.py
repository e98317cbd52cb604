"""Reading and clicking the painted cards and tables."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from .gui import settle


def card(window, name):
    cards = window.page("workflows").cards
    return cards.item(window.backend.store.workflows.named(name).id)


def spot_on_card(window, name, caption):
    view = window.page("workflows").list
    row = view.cards.keys.index(card(window, name).stored.id)
    pieces = (p for p in view.layout_of(row).pieces if p.offer and p.offer.caption == caption)
    top = QPoint(0, view.rowViewportPosition(row))
    return view, next((piece.box.center().toPoint() + top for piece in pieces), None)


def click_on_card(window, name, caption, *, wait=True):
    view, spot = spot_on_card(window, name, caption)
    assert spot, f"the card does not offer {caption}"
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    if wait:
        settle(window.backend)


def rows_of(table):
    return [[cell.text for cell in table.rows.describe(key)] for key in table.rows.keys]


def click_row(table, row):
    spot = table.visualRect(table.model().index(row, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def turn_to(window, name):
    window.show_page(name)
    settle(window.backend)
    return window.page(name)
