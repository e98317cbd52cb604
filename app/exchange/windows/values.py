"""The small values of Task Scheduler's XML."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from xml.etree.ElementTree import Element

from ....models.errors import InputError, check_range, suggestion
from ..markup import children, text_at

_DURATION = re.compile(
    r"P(?!$)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?"
    r"(?:T(?!$)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?",
    re.ASCII,
)
_SECONDS = (365 * 86400, 30 * 86400, 7 * 86400, 86400, 3600, 60, 1)
FOR_EVER = timedelta(days=365 * 500)  # Scripts write P99999999D for "indefinitely".


def flag(element: Element, path: str, default: bool = False) -> bool:
    text = text_at(element, path).lower()
    if text not in ("", "true", "false", "1", "0"):
        raise InputError(f'must be true or false, not "{text}"', path)
    return text in ("true", "1") if text else default


def number(text: str, highest: int, field: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f'must be a whole number, not "{text}"', field)
    check_range(int(text), 1, highest, field)
    return int(text)


def duration(element: Element, path: str, default: str = "PT0S") -> timedelta:
    text = text_at(element, path) or default
    found = _DURATION.fullmatch(text.upper())
    if not found:
        raise InputError(f'"{text}" is not a duration such as PT15M or P1D', path)
    parts = zip(found.groups("0"), _SECONDS, strict=True)
    seconds = sum(float(count) * each for count, each in parts)
    return timedelta(seconds=round(min(seconds, FOR_EVER.total_seconds())))


def duration_text(span: timedelta) -> str:
    """As Tickwell's file has it."""
    seconds = int(span.total_seconds())
    units = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))
    return next(f"{seconds // size}{unit}" for unit, size in units if seconds % size == 0)


def check_children(element: Element, known: Sequence[str]) -> None:
    """An element that is not understood might change when it fires."""
    for tag, count in Counter(child.tag for child in children(element)).items():
        if tag not in known:
            raise InputError(f"unknown element <{tag}>{suggestion(tag, known)}", element.tag)
        if count > 1 and tag not in ("Day", "Week"):
            raise InputError(f"<{tag}> is given twice", element.tag)


def chosen(parent: Element, tag: str, names: Sequence[str]) -> list[int]:
    """The places among `names` of a list's empty elements, such as <Monday/>."""
    element = parent.find(tag)
    if element is None or not children(element):
        raise InputError("lists none", tag)
    check_children(element, names)
    return sorted(names.index(child.tag) for child in children(element))


def ordinals(parent: Element, tag: str, item: str, highest: int) -> list[int]:
    """Numbers, with -1 for Last."""
    element = parent.find(tag)
    if element is None or not children(element):
        raise InputError("lists none", tag)
    check_children(element, [item])
    texts = {text_at(child, ".") for child in children(element)}
    found = {-1 if text.lower() == "last" else number(text, highest, item) for text in texts}
    return sorted(found, key=lambda nth: (nth < 0, nth))
