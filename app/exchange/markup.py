"""XML that a user brings: one document, or several that were saved one after another."""

import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml.ElementTree import DefusedXMLParser

from ...models.errors import InputError
from .foreign import one_line

# The text is decoded already, and what a declaration says of its encoding is often untrue.
_DECLARATION = re.compile(r"\ufeff?<\?xml\s[^<>]*\?>")


def read_markup(text: str) -> Element:
    """An element around the documents. Tags have no namespace, and comments are kept."""
    if re.search(r"<!(DOCTYPE|ENTITY)", text):
        raise InputError("has a DOCTYPE or entities, which no scheduler writes; they are refused")
    parser = DefusedXMLParser(target=TreeBuilder(insert_comments=True), forbid_dtd=True)
    try:
        parser.feed(f"<file>{_DECLARATION.sub('', text)}</file>")
        root = parser.close()
    except ParseError as error:
        raise InputError(_fault(text, error)) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "#comment"
    return root


def _fault(text: str, error: ParseError) -> str:
    number = error.position[0]
    line = one_line("".join(text.split("\n", number)[number - 1 : number]), 80)
    cause = ErrorString(error.code).removeprefix("not well-formed (").removesuffix(")")
    if cause == "invalid token" and re.search(r"(?<!<!)--(?!>)", line):
        cause = 'a comment must not hold "--"'
    elif cause == "invalid token" and "&" in line:
        cause = "write & as &amp;"
    return f"is not well-formed XML: line {number}: {cause}" + (f": {line}" if line else "")


def text_at(element: Element, path: str) -> str:
    """Without the space around it, or the comments in it."""
    found = element.find(path)
    if found is None:
        return ""
    return "".join((found.text or "", *(child.tail or "" for child in found))).strip()


def children(element: Element | None) -> list[Element]:
    return [] if element is None else [child for child in element if child.tag != "#comment"]
