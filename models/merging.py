"""Joining two edits that were made to the same definition at once."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .schedule import Schedule

S = TypeVar("S", bound=Struct)


def merge(base: S, mine: S, theirs: S) -> tuple[S, list[str]]:
    """Both edits, and the keys that both changed. For those, mine stands."""
    clashes: list[str] = []
    return _merged(base, mine, theirs, "", clashes), list(dict.fromkeys(clashes))


def _identities(items: Any) -> list[object] | None:
    """What tells jobs, instances and triggers apart. None for any other list."""
    if not isinstance(items, tuple):
        return None
    found = [getattr(item, "name", None) or getattr(item, "id", None) for item in items]
    return found if all(found) else None


def _merged(base: Any, mine: Any, theirs: Any, key: str, clashes: list[str]) -> Any:
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    # A schedule's keys only make sense together: half of each edit is a time that nobody chose.
    has_parts = isinstance(base, Struct) and not isinstance(base, Schedule)
    if has_parts and type(base) is type(mine) is type(theirs):
        parts = {
            name: _merged(*(getattr(each, name) for each in (base, mine, theirs)), name, clashes)
            for name in base.__struct_fields__
        }
        return replace(mine, **parts)
    if _identities(base) and _identities(base) == _identities(mine) == _identities(theirs):
        sides = zip(base, mine, theirs, strict=True)
        return tuple(_merged(*each, key, clashes) for each in sides)
    clashes.append(key)
    return mine
