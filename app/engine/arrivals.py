"""Turning the listings of watched folders into runs."""

from datetime import datetime, timedelta
from typing import Protocol

from msgspec import Struct

from ...models.admission import obstacles
from ...models.document import Connection
from ...models.run import Run
from ...models.spelling import parse_duration
from ...models.workflow import Environment, Trigger, Watch
from ..store.runs import AT_ONCE
from ..store.triggers import TriggerState
from ..store.workflows import Stored
from .announcing import announce, report
from .gate import lane_state
from .requests import Request, draft_requested
from .turn import Turn

FAILURES_TO_REPORT = 3


class Check(Struct, frozen=True, kw_only=True):
    workflow_id: int
    trigger_id: int
    watch: Watch
    connection: Connection | None
    environment: Environment
    leave_before: datetime | None  # On the first listing: files there by then are left alone.


class Checked(Struct, frozen=True, kw_only=True):
    """Files are given by path, with a signature that changes when they do."""

    check: Check
    new: dict[str, str] = {}  # Settled and not known, oldest first.
    left_alone: dict[str, str] = {}
    settling: timedelta | None = None  # How soon to look again at files still being written.
    error: str = ""


class Watching(Protocol):
    """No call blocks."""

    def check(self, check: Check) -> None:
        """Begin a listing, unless the trigger's last one is still going or not yet recorded."""

    def results(self) -> list[Checked]:
        """The listings that have ended since the last call."""
        ...

    def recorded(self, checked: Checked) -> None:
        """The result is committed, so the next listing will know its files."""


def checks_due(turn: Turn) -> list[Check]:
    checks = []
    for state in turn.store.triggers.due_for_check(turn.now):
        trigger = turn.store.workflows.get(state.workflow_id).workflow.trigger(state.id)
        assert trigger and trigger.watch
        watch = trigger.watch
        state.next_check = turn.now + parse_duration(watch.every)
        turn.store.triggers.put(state)
        if not turn.settings.paused:
            check = Check(
                workflow_id=state.workflow_id,
                trigger_id=state.id,
                watch=watch,
                connection=turn.store.shelf.find(Connection, watch.connection),
                environment=trigger.environment,
                leave_before=None if state.listed or watch.include_existing else state.cursor,
            )
            checks.append(check)
    return checks


def record_listing(turn: Turn, checked: Checked) -> None:
    """A file becomes known in the transaction that queues its run, so none is lost or doubled."""
    store, check = turn.store, checked.check
    stored = store.workflows.get(check.workflow_id)
    trigger = stored.workflow.trigger(check.trigger_id)
    state = store.triggers.of(stored.id)[check.trigger_id]
    if not (trigger and state.active and trigger.watch == check.watch):
        return
    _count_failures(turn, stored, trigger, state, checked.error)
    if not checked.error:
        state.listed = True
        store.files.note(stored.id, trigger.id, checked.left_alone)
        if checked.new:
            _start_runs(turn, stored, trigger, checked)
        if checked.settling and state.next_check:
            state.next_check = min(state.next_check, turn.now + checked.settling)
    store.triggers.put(state)


def _drafts(turn: Turn, stored: Stored, trigger: Trigger, files: tuple[str, ...]) -> list[Run]:
    request = Request(trigger_id=trigger.id, files=files, keep_offsets=True)
    runs = draft_requested(turn, stored, request)
    for run in runs:
        run.type, run.by_hand = "file", False
    return runs


def _count_failures(
    turn: Turn, stored: Stored, trigger: Trigger, state: TriggerState, error: str
) -> None:
    recovered = not error and state.failures >= FAILURES_TO_REPORT
    state.failures = state.failures + 1 if error else 0
    if not recovered and state.failures != FAILURES_TO_REPORT:
        return
    run, workflow = _drafts(turn, stored, trigger, ())[0], stored.workflow
    if recovered:
        for earlier in turn.store.history.needing_attention(stored.id):
            if (earlier.type, earlier.trigger_id, earlier.files) == ("file", trigger.id, ()):
                earlier.attention = False
                turn.store.runs.save(earlier)
        body = "Its folder can be listed."
        announce(turn, run, workflow, trigger, ("recovered",), "is watching again", body)
    else:
        run.end("not_started", error)
        run.attention = True
        turn.store.runs.save(run)
        report(turn, run, workflow, ("did_not_start",), "cannot list its folder", error)


def _start_runs(turn: Turn, stored: Stored, trigger: Trigger, checked: Checked) -> None:
    """With anything in the way, the files stay new until a later check."""
    for run in _drafts(turn, stored, trigger, ()):
        if any(obstacles(lane_state(turn, stored, run), trigger.id)):
            return
    paths = tuple(checked.new)
    for files in [(path,) for path in paths] if checked.check.watch.per_file else [paths]:
        for run in _drafts(turn, stored, trigger, files):
            turn.store.runs.save(run, AT_ONCE)
            run.slot_key = f"{run.slot_key}-{run.id}"
            turn.store.runs.save(run, AT_ONCE)
    turn.store.files.note(stored.id, trigger.id, checked.new)
