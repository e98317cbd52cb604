"""Gathering workflows, with everything that they name, for an export."""

from collections.abc import Sequence

from ...models.calendars import Calendar
from ...models.document import Connection, Document, Group, Named, Resource
from ...models.references import N, references
from ...models.schedule import Schedule
from ..store.store import Store


def gather(store: Store, names: Sequence[str] = ()) -> Document:
    """The named workflows or shared schedules; with no names, everything. Never a secret."""
    alone = [n for n in names if store.shelf.find(Schedule, n) and not store.workflows.find(n)]
    chosen = [store.workflows.named(name) for name in dict.fromkeys(names) if name not in alone]
    workflows = tuple(stored.workflow for stored in (chosen if names else store.workflows.all()))
    used: set[tuple[type[Named], str]] = {(Schedule, name) for name in alone}
    for workflow in workflows:
        used |= {*references(workflow), (Group, workflow.group)}

    def wanted(kind: type[N]) -> tuple[N, ...]:
        return tuple(
            each for each in store.shelf.all(kind) if not names or (kind, each.name) in used
        )

    schedules = wanted(Schedule)
    used |= {(Calendar, schedule.calendar) for schedule in schedules}
    return Document(
        calendars=wanted(Calendar),
        connections=wanted(Connection),
        resources=wanted(Resource),
        groups=wanted(Group),
        schedules=schedules,
        workflows=workflows,
    )
