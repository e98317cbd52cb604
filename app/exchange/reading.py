"""What an importer found in a file."""

from msgspec import Struct

from ...models.calendars import Calendar
from ...models.document import Connection, Document, Group, Named, Resource, noun
from ...models.schedule import Schedule
from ...models.workflow import Workflow


class Found(Struct, frozen=True):
    """One thing in the file. Where it cannot be imported it has a problem and no definition."""

    name: str
    definition: Workflow | Named | None
    warnings: tuple[str, ...] = ()
    problem: str = ""

    @property
    def label(self) -> str:
        kind = f"{noun(type(self.definition))} " if self.definition else ""
        return f'{kind}"{self.name}"'


class Reading(Struct, frozen=True, kw_only=True):
    kind: str  # In words: "a crontab".
    items: list[Found]  # In the file's order.
    warnings: tuple[str, ...] = ()  # About the file as a whole.
    foreign: bool = True  # From another scheduler, so it arrives switched off.


def document_of(items: list[Found]) -> Document:
    def of(kind: type) -> tuple:
        return tuple(item.definition for item in items if isinstance(item.definition, kind))

    return Document(
        calendars=of(Calendar),
        connections=of(Connection),
        resources=of(Resource),
        groups=of(Group),
        schedules=of(Schedule),
        workflows=of(Workflow),
    )
