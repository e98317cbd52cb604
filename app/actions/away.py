"""What happened while the user was away, summed up for each workflow."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from ...models.run import DID_NOT_START, Run
from ..store.history import Listed, Show
from ..store.store import Store

_PAGE = 500
# In the order that they are told.
_FATES = ("missed", "interrupted", "did not start", "failed", "catching up", "caught up")


class Absence(Struct):
    """One workflow's part."""

    workflow_id: int
    name: str
    fates: Counter[str]
    cause: str = ""
    question: Run | None = None  # The latest missed row whose trigger wants the user asked.
    to_replay: Run | None = None

    @property
    def urgency(self) -> tuple[bool, ...]:
        fates = self.fates
        needs = (self.question, fates["interrupted"] or fates["failed"], self.to_replay)
        return tuple(map(bool, needs))


class Away(Struct, frozen=True):
    workflows: list[Absence]  # The most urgent first.
    fates: Counter[str]
    run_ids: list[int]


def fates_words(fates: Counter[str]) -> str:
    """ "6 missed, 1 caught up"."""
    return ", ".join(f"{fates[fate]:,} {fate}" for fate in _FATES if fates[fate])


def _fate(run: Run) -> str:
    if run.status in ("missed", "interrupted"):
        return run.status
    if run.status in DID_NOT_START:
        return "did not start"
    return "catching up" if run.is_live else "caught up" if run.status == "succeeded" else "failed"


def every_run(
    store: Store, show: Show, workflow_id: int | None = None, search: str = ""
) -> Iterator[Listed]:
    """Newest first, a page at a time."""
    before = store.runs.last_id() + 1
    while page := store.history.page(
        workflow_id=workflow_id, show=show, search=search, before_id=before, limit=_PAGE
    ):
        yield from page
        before = page[-1].run.id


def while_away(store: Store) -> Away:
    found: dict[int, Absence] = {}
    total: Counter[str] = Counter()
    run_ids = []
    for listed in every_run(store, "away"):
        run, fate = listed.run, _fate(listed.run)
        if run.workflow_id not in found:
            found[run.workflow_id] = Absence(run.workflow_id, listed.workflow_name, Counter())
        absence = found[run.workflow_id]
        absence.fates[fate] += run.slots
        total[fate] += run.slots
        run_ids.append(run.id)
        absence.cause = absence.cause or run.reason
        if run.can_replay and not absence.to_replay:
            absence.to_replay = run
        if run.asks and not absence.question:
            absence.question = run
    by_name = sorted(found.values(), key=lambda each: each.name.casefold())
    return Away(sorted(by_name, key=lambda each: each.urgency, reverse=True), total, run_ids)
