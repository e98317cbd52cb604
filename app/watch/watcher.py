"""Listing watched folders, each on a thread of its own so that one that hangs delays no other."""

import time
from collections.abc import Callable
from datetime import timedelta
from queue import SimpleQueue
from threading import Thread

from ...models.errors import InputError
from ..engine.arrivals import Check, Checked
from ..home import Home
from ..store.store import Store
from .listing import list_matching

SETTLING = timedelta(seconds=30)


class Watcher:
    def __init__(self, home: Home, on_result: Callable[[], None]) -> None:
        self.home, self.on_result = home, on_result
        self._busy: set[tuple[int, int]] = set()
        self._results: SimpleQueue[Checked] = SimpleQueue()
        self._first_seen: dict[tuple[int, int], dict[tuple[str, str], float]] = {}

    def check(self, check: Check) -> None:
        if (key := (check.workflow_id, check.trigger_id)) not in self._busy:
            self._busy.add(key)
            Thread(target=self._work, args=(check,), daemon=True).start()

    def results(self) -> list[Checked]:
        return [self._results.get() for _ in range(self._results.qsize())]

    def recorded(self, checked: Checked) -> None:
        self._busy.discard((checked.check.workflow_id, checked.check.trigger_id))

    def _work(self, check: Check) -> None:
        try:
            checked = self._list(check)
        except Exception as error:
            cause = error.cause if isinstance(error, InputError) else str(error)
            checked = Checked(check=check, error=cause)
        self._results.put(checked)
        self.on_result()

    def _list(self, check: Check) -> Checked:
        key, now = (check.workflow_id, check.trigger_id), time.monotonic()
        found = list_matching(check.watch, check.connection, check.environment)
        with Store(self.home) as store:
            known = store.files.known(*key)
        cut = check.leave_before.timestamp() if check.leave_before else 0
        left_alone = {file.path: file.signature for file in found if file.modified <= cut}
        known |= left_alone
        fresh = [(f.path, f.signature) for f in found if known.get(f.path) != f.signature]
        before = self._first_seen.get(key, {})
        seen = self._first_seen[key] = {file: before.get(file, now) for file in fresh}
        new = dict(file for file in fresh if now - seen[file] >= SETTLING.total_seconds())
        settling = SETTLING if len(new) < len(fresh) else None
        return Checked(check=check, new=new, left_alone=left_alone, settling=settling)
