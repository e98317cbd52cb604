"""Reading any file that can be imported. Its kind is told from its content."""

from pathlib import Path

from ...models import zones
from ...models.errors import within
from .own_file import read_toml
from .reading import Reading
from .text import read_text


def read_file(path: Path, default_zone: str, timezone: str = "") -> Reading:
    """`timezone` is the user's word on a file that names none; `default_zone` is the setting."""
    zones.zone(timezone or default_zone)
    with within(str(path)):
        return read_toml(read_text(path), path.absolute().parent, timezone or default_zone)
