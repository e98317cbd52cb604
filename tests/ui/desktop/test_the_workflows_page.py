from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.cards import card, click_on_card, turn_to
from support.definitions import workflow
from support.gui import click, settle, type_into, words_in


def shown(window, world, text):
    world.load(text)
    return turn_to(window, "workflows")


def test_the_empty_page_offers_examples(window, world):
    click(window, "Add the example Daily sales")
    settle(window.backend)
    assert card(window, "Example: daily sales").is_on
    assert "Or start from an example" not in words_in(window)


def test_the_switch_changes_at_once_is_disabled_while_saving_and_confirms(window, world):
    shown(window, world, workflow())
    with world.store.write():
        click_on_card(window, "Report", "Turn off", wait=False)
        assert (card(window, "Report").is_on, card(window, "Report").switch.enabled) == (
            False,
            False,
        )
    settle(window.backend)
    assert '"Report" is off.' in words_in(window)
    world.run("1d")
    assert world.story() == []


def test_a_switch_whose_save_fails_goes_back(window, world):
    shown(window, world, workflow())
    refuse = "CREATE TRIGGER no BEFORE UPDATE ON workflows BEGIN SELECT RAISE(FAIL, 'no room'); END"
    world.store.db.execute(refuse)
    click_on_card(window, "Report", "Turn off")
    assert card(window, "Report").is_on and card(window, "Report").switch.enabled
    assert '"Report" is still on.' in words_in(window)


def test_a_locked_workflow_has_view_and_a_switch_that_does_nothing(window, world):
    shown(window, world, workflow(top="locked = true"))
    click_on_card(window, "Report", "Turn off")
    assert world.stored("Report").workflow.enabled
    click_on_card(window, "Report", "View")
    assert window.page("editor").draft.view_only


def test_a_hold_says_why_and_its_fix_is_one_click(window, world):
    shown(window, world, workflow())
    world.jobs.behave = lambda order: (1, 7)
    world.run("2h")
    settle(window.backend)
    assert "Held because its last run failed: Exit code 7" in card(window, "Report").spoken
    world.jobs.behave = lambda order: (1, 0)
    click_on_card(window, "Report", "Run again")
    world.run("1m")
    settle(window.backend)
    assert (card(window, "Report").notes, card(window, "Report").next_run[0][:8]) == (
        [],
        "Tomorrow",
    )


def test_a_first_run_can_be_gone_without(window, world):
    shown(window, world, workflow(top="first_run_by_hand = true"))
    click_on_card(window, "Report", "Start without a first run")
    world.run("2h")
    assert world.story() == ["01 09:00 succeeded"]


def test_search_duplicate_delete_and_undo_by_keyboard(window, world):
    page = shown(
        window, world, workflow() + workflow(name="<b>東京</b> & co", top='group = "Asia"')
    )
    type_into(page.search, "東京")
    QTest.keyClick(page.search, Qt.Key.Key_Return)
    QTest.keyClick(page.list, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    settle(window.backend)
    assert not world.stored("<b>東京</b> & co copy").workflow.enabled
    QTest.keyClick(page.list, Qt.Key.Key_Delete)
    settle(window.backend)
    assert world.store.workflows.count() == 2
    click(window, "Undo")
    settle(window.backend)
    assert world.store.workflows.count() == 3


def test_search_finds_a_group_whatever_its_alphabet_and_case(window, world):
    page = shown(window, world, workflow() + workflow(name="Stock", top='group = "ÜBERSICHT"'))
    type_into(page.search, "übers")
    settle(window.backend)
    assert page.cards.keys == ["ÜBERSICHT", world.stored("Stock").id]


def test_a_minimised_window_rests_and_catches_up_when_restored(window, world):
    page = shown(window, world, workflow())
    window.showMinimized()
    world.load(workflow(name="Stock"))
    settle(window.backend)
    assert len(page.cards.keys) == 1
    window.bring_forward()
    assert len(page.cards.keys) == 2
