"""The errors that a user can mend."""

from collections.abc import Iterable
from types import TracebackType


class InputError(Exception):
    """Something the user gave is wrong. Nothing has been changed."""

    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(cause, field)
        self.cause = cause
        self.field = field
        self.places: list[str] = []

    def __str__(self) -> str:
        return ": ".join(part for part in (*self.places, self.field, self.cause) if part)


class within:
    """Name the place (a file, a workflow, a job) of any InputError raised inside."""

    def __init__(self, place: str) -> None:
        self.place = place

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):
            error.places.insert(0, self.place)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A closing "; did you mean …?" for an error message, or nothing."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known}
    nearest = get_close_matches(wrong.lower(), by_lower, n=1)
    return f'; did you mean "{by_lower[nearest[0]]}"?' if nearest else ""


def check_range(value: int, lowest: int, highest: int, field: str) -> None:
    if not lowest <= value <= highest:
        raise InputError(f"must be from {lowest:,} to {highest:,}, not {value}", field)


def check_name(name: str, field: str = "name") -> None:
    if not name.strip():
        raise InputError("must not be empty", field)
    if len(name) > 200:
        raise InputError("must be 200 characters at most", field)
    if any(character < " " for character in name):
        raise InputError("must be one line of text", field)


def check_unique(names: Iterable[str], kind: str) -> None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise InputError(f'two {kind} are named "{name}"', "name")
        seen.add(name)
