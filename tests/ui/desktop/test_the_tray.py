import json

import pytest
from PySide6.QtWidgets import QApplication, QMenu

from support.definitions import workflow
from support.gui import answer_with, settle, wait_for
from tickwell.app.engine.presence import lock_of
from tickwell.ui.desktop.tray.tray import Tray


@pytest.fixture
def tray(window, home):
    with lock_of(home):
        window.backend.look()
        made = Tray(window.backend, window)
        yield made
        made.deleteLater()


def items(menu):
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions() if action.text()}


def pick(tray, *path):
    menu = tray.menu
    for caption in path[:-1]:
        menu = QMenu.menuInAction(items(menu)[caption])
    items(menu)[path[-1]].trigger()
    settle(tray.backend)


def test_the_icon_follows_what_is_going_on(tray, world):
    world.load(workflow())
    world.jobs.behave = lambda order: (120, 1)
    states = []
    for span in ("0", "61m", "5m"):
        world.run(span)
        settle(tray.backend)
        states.append(tray.state)
    pick(tray, "Pause all")
    assert [*states, tray.state] == ["idle", "running", "needs attention", "paused"]
    assert "Paused" in tray.toolTip() and "Resume" in items(tray.menu)


def test_a_scheduler_that_is_not_running_is_never_shown_as_idle(window):
    window.backend.look()
    tray = Tray(window.backend, window)
    assert (tray.state, tray.status_words()) == ("needs attention", "The scheduler is not running")


def test_ticks_groups_locks_and_run_now(tray, world):
    grouped = workflow(name="Inside", top='group = "Finance"')
    world.load(workflow(name="P&L") + workflow(name="Kept", top="locked = true") + grouped)
    shown = items(tray.menu)
    assert next(iter(shown)).startswith("Next: P&&L, Mon 1 Mar ")
    assert shown["P&&L"].isChecked() and not shown["Kept"].isEnabled()
    pick(tray, "Finance", "Inside")
    pick(tray, "Run now", "P&&L")
    assert not world.stored("Inside").workflow.enabled
    assert [run.type for run in world.runs("P&L")] == ["manual"]


def test_many_workflows_do_not_make_a_long_menu(tray, world):
    world.load("".join(workflow(name=f"W{number}") for number in range(200)))
    assert len(items(tray.menu)) < 30 and "More in the window…" in items(tray.menu)


def test_closing_goes_to_the_tray_or_else_asks(window):
    asked = answer_with("Cancel")
    window.close()
    assert "has no tray" in asked[0] and window.isVisible()
    window.has_tray = lambda: True
    window.close()
    assert not window.isVisible() and not window.quitter.is_leaving


def test_a_dialog_that_the_tray_opens_looks_like_the_window(tray, world, window, tmp_path):
    watch = f"watch = {{ folder = {json.dumps(str(tmp_path))} }}"
    world.load(workflow("") + f"\n[[workflows.triggers]]\n{watch}\n")
    pick(tray, "Run now", "Report")
    chooser = wait_for(QApplication.activeModalWidget)
    style = chooser.styleSheet()
    chooser.reject()
    assert style and style == window.styleSheet()
