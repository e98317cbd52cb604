"""A run's logs, ready to show."""

from contextlib import suppress

from ...models.document import Connection
from ...models.errors import InputError
from ...models.run import Run
from ..engine.turn import Turn
from ..launch.logs import Log
from ..secrets import open_connection
from ..store.store import Store


def log_of(store: Store, run: Run, job: str, attempt: int) -> Log:
    """Attempts count from 1. May be slow: one that is not scrubbed yet needs the keyring."""
    secrets: list[str] = []
    state = run.job(job)
    outcome = state.attempts[attempt - 1].outcome if state else None
    if state and (outcome is None or outcome.kind == "unseen"):
        definition = store.workflows.version(
            Turn(store, store.clock()).workflow_of(run), run.version
        )
        for name in next(each for each in definition.jobs if each.name == job).connections:
            with suppress(InputError):
                connection = store.shelf.find(Connection, name)
                secrets += open_connection(name, connection, run.environment)[1]
    return Log(store.home.log(run.id, job, attempt), secrets)
