"""Reading and clicking the painted cards and tables."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from .gui import settle


def card(window, name):
    cards = window.page("workflows").cards
    return cards.item(window.backend.store.workflows.named(name).id)


def click_on_card(window, name, caption, *, wait=True):
    view = window.page("workflows").list
    row = view.cards.keys.index(card(window, name).stored.id)
    (piece,) = [p for p in view.layout_of(row).pieces if p.offer and p.offer.caption == caption][:1]
    spot = piece.box.center().toPoint()
    spot.setY(spot.y() + view.rowViewportPosition(row))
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
