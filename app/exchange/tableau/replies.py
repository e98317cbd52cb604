"""Tableau's replies. XML is brought to the shape that JSON has, so one reader serves both."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from ....models.errors import InputError
from ..foreign import one_line
from ..markup import children

Table = dict[str, Any]

_DEEPEST = 20
_SPACE = re.compile(r"\s*")


def from_xml(element: Element, depth: int = 0) -> Table:
    if depth > _DEEPEST:
        raise InputError("is nested too deeply to be a Tableau reply")
    inside: dict[str, list[Any]] = {}
    for child in children(element):
        words = (child.text or "").strip()
        inside.setdefault(child.tag, []).append(words or from_xml(child, depth + 1))
    return {**element.attrib, **inside}


def from_json(text: str) -> Table:
    """One reply, or several that were saved one after another."""
    replies, text, place = [], text.strip(), 0
    try:
        while place < len(text):
            reply, place = json.JSONDecoder().raw_decode(text, place)
            replies.append(reply)
            place = next(_SPACE.finditer(text, place)).end()
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid JSON: {error}") from None
    return {"tsResponse": replies}


def tables(value: Any) -> list[Table]:
    """Where there can be several, a reply has a list or the only one."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def table(parent: Table, key: str) -> Table:
    return next(iter(tables(parent.get(key))), {})


def word(parent: Table, key: str) -> str:
    value = parent.get(key)
    value = value[0] if isinstance(value, list) and value else value
    return one_line(str(value)) if isinstance(value, str | int | float) else ""


def walk(value: Any, key: str = "", depth: int = 0) -> Iterator[tuple[str, Table]]:
    """Every table in a reply, with its key."""
    if depth > 2 * _DEEPEST:
        raise InputError("is nested too deeply to be a Tableau reply")
    if isinstance(value, dict):
        yield key, value
        for name, each in value.items():
            if isinstance(each, dict | list):
                yield from walk(each, name, depth + 1)
    elif isinstance(value, list):
        for each in value:
            yield from walk(each, key, depth + 1)


def first(reply: Table, wanted: str) -> Table:
    return next((found for key, found in walk(reply) if key == wanted), {})


def error_words(reply: Table) -> str:
    error = first(reply, "error")
    said = ": ".join(filter(None, (word(error, "summary"), word(error, "detail"))))
    return f"{said} (error {word(error, 'code')})".strip() if error else ""
