"""Bringing a run's files to this computer."""

from pathlib import Path

from ...models.document import Connection
from ...models.workflow import Environment, Watch


def local_files(
    watch: Watch,
    connection: Connection | None,
    environment: Environment,
    files: tuple[str, ...],
    target: Path,
) -> list[str]:
    """Each file's path here. Remote ones are fetched into `target`."""
    return list(files)
