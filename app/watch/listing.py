"""The files in a watched folder that match its pattern."""

from fnmatch import fnmatch
from pathlib import Path

from msgspec import Struct

from ...models.document import Connection
from ...models.errors import InputError
from ...models.workflow import Environment, Watch


class Found(Struct, frozen=True, gc=False):
    path: str
    size: int
    modified: float

    @property
    def signature(self) -> str:
        return f"{self.size}:{self.modified}"


def list_matching(
    watch: Watch, connection: Connection | None, environment: Environment
) -> list[Found]:
    """May be slow. Raises InputError with the cause."""
    try:
        paths = [path for path in Path(watch.folder).expanduser().iterdir() if path.is_file()]
        stats = {path: path.stat() for path in paths if fnmatch(path.name, watch.pattern)}
    except OSError as error:
        raise InputError(f"{watch.folder}: {error.strerror}") from None
    return [Found(str(path), stat.st_size, stat.st_mtime) for path, stat in stats.items()]
