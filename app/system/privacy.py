"""Keeping the data folder to its owner."""

import sys
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """A folder that is already in use keeps the permissions that its owner gave it."""
    if sys.platform == "win32":
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            from .windows_security import keep_to_owner

            keep_to_owner(folder)
    else:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
