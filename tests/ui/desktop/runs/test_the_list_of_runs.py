import csv
from datetime import timedelta

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from support.definitions import DAILY_AT_9, HOURLY, workflow
from support.gui import answer_with, click, find, settle, type_into, words_in
from support.runs_page import click_cell, pick, rows
from tickwell.app.actions.running import run_now
from tickwell.app.actions.workflows import delete
from tickwell.ui.desktop.runs.table import PLANNED, STATUS, TOOK, TYPE, WHY, WORKFLOW


@pytest.fixture
def morning(world):
    """Stock succeeds at 09:00, misses two slots, and runs at 12:00. Report fails at 09:00."""
    world.load(workflow(HOURLY, "Stock") + workflow(DAILY_AT_9, "<b>Report</b> 東京"))
    world.jobs.behave = lambda order: (38, int(order.run.workflow_id == 2))
    world.run("2027-03-01T09:30")
    world.jump("2027-03-01T12:01")
    world.run("5m")
    return world


def add_copies(world, count):
    model = world.runs("Stock")[0]
    with world.store.write():
        for _ in range(count):
            world.store.runs.save(replace(model, id=0, is_slot=False))


def top_run(page):
    return page.table.listing.ids[page.table.rowAt(0)]


def test_every_run_has_its_status_type_and_reason(morning, page):
    assert rows(page, STATUS, WORKFLOW, TYPE, TOOK, WHY) == [
        "✓ Succeeded | Stock | Automatic | 38 s | ",
        "Missed ×2 | Stock | Automatic |  | The computer was asleep",
        "✕ Failed | <b>Report</b> 東京 | Automatic | 38 s | Exit code 1",
        "✓ Succeeded | Stock | Automatic | 38 s | ",
    ]
    assert page.details.account.run.status == "failed"


def test_an_empty_list_says_why(page):
    assert rows(page) == []
    assert page.table.nothing.startswith("No runs yet")
    assert not page.details.isVisible()


@pytest.mark.parametrize(
    ("caption", "statuses"),
    [
        ("Needs attention", ["✕ Failed"]),
        ("While away", ["Missed ×2"]),
        ("Did not run", ["Missed ×2"]),
        ("Running", []),
    ],
)
def test_the_filters(morning, page, caption, statuses):
    click(page, caption)
    assert rows(page, STATUS) == statuses
    assert page.details.isVisible() == bool(statuses)


def test_the_search_takes_a_name_a_date_or_a_run(morning, page):
    morning.run("2027-03-02T00:30")
    search = find(page, "Search runs")
    for text, count in (("REPORT", 1), ("東京", 1), ("2027-03-02", 1), ("#2", 2), ("%", 0)):
        type_into(search, text)
        assert len(rows(page, STATUS)) == count, text
    type_into(search, "2027-13-45")
    assert (rows(page), page.table.nothing) == ([], "No run matches.")


def test_a_new_run_appears_and_the_choice_stays(morning, page):
    settle(page.backend)
    click_cell(page.table, 1)
    morning.run("1h")
    assert len(rows(page, STATUS)) == 5
    assert (page.table.currentIndex().row(), page.details.account.run.status) == (2, "missed")
    QTest.keyClick(page.table, Qt.Key.Key_Down)
    settle(page.backend)
    assert page.details.account.run.status == "failed"


def test_a_run_that_leaves_the_filter_stays_on_show(morning, page):
    run = run_now(morning.store, 1)[0]
    click(page, "Running")
    assert rows(page, STATUS) == ["Queued"]
    morning.run("1m")
    assert rows(page) == []
    assert (page.details.account.run.id, page.details.account.run.status) == (run.id, "succeeded")


def test_scrolling_reaches_every_run_once_while_more_arrive(morning, page):
    settle(page.backend)
    add_copies(morning, 500)
    assert len(rows(page)) == 4 + 150
    QTest.keyClick(page.table, Qt.Key.Key_End)
    settle(page.backend)
    before = top_run(page)
    add_copies(morning, 200)
    settle(page.backend)
    assert top_run(page) == before
    QTest.keyClick(page.table, Qt.Key.Key_Home)
    for _ in range(12):
        settle(page.backend)
        bar = page.table.verticalScrollBar()
        bar.setValue(bar.value() + 100)
    assert page.table.listing.ids == list(range(704, 0, -1))


def test_an_old_run_is_shown_in_its_place(morning, window, page):
    add_copies(morning, 400)
    click(page, "Running")
    window.show_run(2)
    assert rows(page, STATUS) == ["✕ Failed", "✓ Succeeded"]
    assert (page.search.text(), page.table.currentIndex().row()) == ("#2", 0)


def test_replay_is_offered_in_the_row(world, page):
    world.load(workflow(trigger='if_missed = "skip"'))
    world.jump("2027-03-02T08:00")
    assert rows(page, STATUS) == ["Missed"]
    cell = page.table.visualRect(page.table.model().index(0, WHY))
    point = QPoint(cell.right() - 20, cell.center().y())
    QTest.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert rows(page, STATUS, WHY)[0] == "Queued | Replay of run 1"
    assert str(world.runs()[-1].day) == "2027-03-01"


def test_the_context_menu_is_of_the_row_just_clicked(morning, page):
    settle(page.backend)
    click_cell(page.table, 1)
    page.table.customContextMenuRequested.emit(QPoint(5, 5))
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()][:2] == ["Replay…", "Dismiss"]
    menu.close()


def test_dismissing_all_asks_first(morning, page):
    click(page, "Needs attention")
    settle(page.backend)
    answer_with("Dismiss all")
    click(page, "Dismiss all")
    assert rows(page) == []
    assert [run.status for run in morning.runs() if run.away] == ["missed"]


def test_one_workflow_has_a_plot_of_its_durations(world, window, page):
    world.load(workflow(HOURLY, "Stock") + workflow())
    seconds = iter([10, 1, 30, 200])
    world.jobs.behave = lambda order: (next(seconds), 0)
    world.run(world.clock() + timedelta(hours=3.5))
    window.show_runs(1)
    assert rows(page, WORKFLOW) == ["Stock"] * 3
    assert "Last 3 runs: usually 30 s, longest 3 min 20 s" in words_in(page)
    plot = find(page, "Durations")
    QTest.mouseClick(plot, Qt.MouseButton.LeftButton, pos=plot.column(0).center().toPoint())
    assert rows(page, PLANNED)[page.table.currentIndex().row()].startswith("Today")
    assert page.details.account.run.id == 1
    click(page, "Show all workflows")
    assert len(rows(page)) == 4


def test_a_deleted_workflows_runs_stay_but_cannot_be_run(morning, window, page):
    delete(morning.store, 1)
    window.show_run(1)
    settle(page.backend)
    assert page.details.heading.text().startswith("Stock")
    with pytest.raises(AssertionError, match="0 widgets"):
        find(page, "Run again")


def test_the_runs_on_show_are_exported(morning, page, tmp_path, monkeypatch):
    path = tmp_path / "runs.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    type_into(page.search, "stock")
    pick(page, "More about runs", "Export these runs as CSV…")
    settle(page.backend)
    table = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[0] for row in table[1:]] == ["4", "3", "1"]
