"""What starts a workflow, in words."""

from .references import Shelf, timetable_of, triggers_on
from .spelling import Clock, clock_24
from .words import schedule_words
from .workflow import Trigger, Workflow


def trigger_words(
    shelf: Shelf, workflow: Workflow, trigger: Trigger, your_zone: str, clock: Clock = clock_24
) -> str:
    if timetable := timetable_of(shelf, workflow, trigger):
        return schedule_words(timetable, your_zone, clock)
    assert trigger.watch
    pattern = "files" if trigger.watch.pattern == "*" else f"{trigger.watch.pattern} files"
    return f"When {pattern} arrive in {trigger.watch.folder}"


def rhythm_words(shelf: Shelf, workflow: Workflow, your_zone: str, clock: Clock = clock_24) -> str:
    triggers = triggers_on(shelf, workflow) or workflow.triggers
    words = (trigger_words(shelf, workflow, trigger, your_zone, clock) for trigger in triggers)
    return "; ".join(words) or "By hand only"
