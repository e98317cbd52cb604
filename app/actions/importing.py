"""Importing what was found in a file: all of a selection, or none of it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...models.checks import MOST_WORKFLOWS, check_workflow
from ...models.document import Named, noun
from ...models.errors import InputError, check_unique, within
from ...models.references import DocumentShelf, Shelf, check_references
from ...models.schedule import Schedule
from ...models.workflow import Trigger, Workflow
from ..engine.turn import Turn
from ..exchange.reading import Found, document_of
from ..store.store import Store
from ..store.workflows import Stored
from .locks import check_unlocked
from .named import check_named, put_named
from .saving import check_events, check_room, check_scripts, put

Fate = Literal["new", "unchanged", "changed"]


class Imported(Struct):
    added: list[Found] = []
    replaced: list[Found] = []
    unchanged: list[Found] = []


def check_items(items: list[Found], behind: Shelf | None) -> Shelf:
    """Refuse what is wrong with any of them. Return the shelf on which their names are found."""
    document = document_of(items)
    if len(document.workflows) > MOST_WORKFLOWS:
        raise InputError(f"holds more than the limit of {MOST_WORKFLOWS:,} workflows")
    for key in document.__struct_fields__:
        check_unique((item.name for item in getattr(document, key)), key)
    shelf = DocumentShelf(document, behind)
    for item in sorted(items, key=lambda item: isinstance(item.definition, Workflow)):
        with within(item.label):
            if isinstance(item.definition, Workflow):
                check_workflow(item.definition)
                check_references(shelf, item.definition)
            elif item.definition:
                check_named(shelf, item.definition)
    return shelf


def _timing(trigger: Trigger) -> object:
    return trigger.schedule, trigger.watch, trigger.environment


def _as_edit_of(workflow: Workflow, current: Workflow, *, foreign: bool) -> Workflow:
    """Match triggers by timing, then by position, so that they keep their slots and history."""
    left = list(current.triggers)
    matches: dict[int, Trigger] = {}
    for exactly in (True, False):
        for index, trigger in enumerate(workflow.triggers):
            fitting = (old for old in left if not exactly or _timing(old) == _timing(trigger))
            if index not in matches and (old := next(fitting, None)):
                matches[index] = old
                left.remove(old)
    triggers = [
        replace(trigger, id=old.id, enabled=old.enabled if foreign else trigger.enabled)
        if (old := matches.get(index))
        else trigger
        for index, trigger in enumerate(workflow.triggers)
    ]
    enabled = current.enabled if foreign else workflow.enabled
    return replace(workflow, enabled=enabled, triggers=tuple(triggers))


def _beside_the_store(
    store: Store, definition: Workflow | Named, *, foreign: bool
) -> tuple[Workflow | Named, Stored | None, Fate]:
    """The definition as it would be stored. Another scheduler's has no say in the switches."""
    stored = None
    if isinstance(definition, Workflow):
        stored = store.workflows.find(definition.name)
        current = stored and stored.workflow
        definition = _as_edit_of(definition, current, foreign=foreign) if current else definition
    else:
        current = store.shelf.find(type(definition), definition.name)
        if foreign and isinstance(definition, Schedule) and isinstance(current, Schedule):
            zone = definition.timezone or current.timezone
            definition = replace(definition, enabled=current.enabled, timezone=zone)
    fate = "new" if current is None else "unchanged" if current == definition else "changed"
    return definition, stored, fate


def fate_of(store: Store, item: Found, *, foreign: bool) -> Fate:
    assert item.definition
    return _beside_the_store(store, item.definition, foreign=foreign)[2]


def import_items(store: Store, items: list[Found], *, foreign: bool, replacing: bool) -> Imported:
    """Items with a problem are passed over: the caller names them."""
    imported = Imported()
    with store.write() as now:
        turn = Turn(store, now)
        check_items(items, store.shelf)
        by_name = {(type(item.definition), item.name): item for item in items}
        document = document_of(items)
        for definition in (*document.named, *document.workflows):
            item = by_name[type(definition), definition.name]
            with within(item.label):
                fate = _import_one(turn, definition, foreign=foreign, replacing=replacing)
            lists = {"new": imported.added, "changed": imported.replaced}
            lists.get(fate, imported.unchanged).append(item)
        check_room(store, 0)
        for workflow in document.workflows:
            with within(f'workflow "{workflow.name}"'):
                check_events(store, workflow)
    return imported


def _import_one(
    turn: Turn, definition: Workflow | Named, *, foreign: bool, replacing: bool
) -> Fate:
    definition, stored, fate = _beside_the_store(turn.store, definition, foreign=foreign)
    if fate == "changed" and not replacing:
        kind = noun(type(definition))
        raise InputError(f"differs from the {kind} of that name; ask to replace it (--replace)")
    if fate == "unchanged":
        return fate
    if isinstance(definition, Workflow):
        check_scripts(definition, stored.workflow if stored else None)
        if stored:
            check_unlocked(turn.store, stored.workflow)
        put(turn, definition, stored)
    else:
        put_named(turn, definition)
    return fate
