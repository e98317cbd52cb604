"""Copies of the store, and putting a damaged or replaced one aside."""

import sqlite3
from datetime import datetime
from pathlib import Path

from ...models.errors import InputError
from ..home import Home
from .connection import connect, copy_to, needs_migration
from .errors import NewerStore
from .schema import migrations
from .store import Store

DAILY_BACKUPS_KEPT = 7


def daily_backup(store: Store) -> None:
    path = store.home.backups / f"daily-{store.clock().date()}.db"
    if not path.exists():
        copy_to(store.db, path)
        dailies = [each for each in backups(store.home) if each.name.startswith("daily-")]
        for old in dailies[DAILY_BACKUPS_KEPT:]:
            old.unlink()


def backups(home: Home) -> list[Path]:
    """Newest first."""
    return sorted(home.backups.glob("*.db"), key=lambda path: path.stat().st_mtime, reverse=True)


def copy_backup(source: Path, target: Path) -> None:
    """Copy a file that is a sound store, and refuse any other."""
    if not source.is_file():
        raise InputError("there is no such file", str(source))
    db = None
    try:
        db = connect(source, writable=False)
        if not migrations.applied(db):
            raise InputError("is not a Tickwell backup", str(source))
        needs_migration(db)
        if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise InputError("is damaged", str(source))
        copy_to(db, target)
    except NewerStore:
        raise InputError("was written by a newer Tickwell", str(source)) from None
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"is damaged, or is not a Tickwell backup ({error})", str(source)
        ) from None
    finally:
        if db is not None:
            db.close()


def _aside(home: Home, now: datetime) -> Path:
    stem = home.folder / "set-aside" / f"{now:%Y-%m-%d-%H%M%S}"
    free = (Path(f"{stem}-{number}") for number in range(1, 1000))
    folder = next(folder for folder in free if not folder.exists())
    folder.mkdir(mode=0o700, parents=True)
    return folder / home.store.name


def set_aside(home: Home, now: datetime) -> Path:
    """Move a damaged store, and its side files, out of the way. Return where it is."""
    target = _aside(home, now)
    for suffix in ("-wal", "-shm", ""):
        if (path := Path(f"{home.store}{suffix}")).exists():
            path.rename(f"{target}{suffix}")
    return target


def overwrite_from(store: Store, source: Store) -> Path:
    """Keep a copy of a sound store, then fill it from another. Other connections stay valid."""
    target = _aside(store.home, store.clock())
    copy_to(store.db, target)
    source.db.conn.backup(store.db.conn)
    return target


def is_sound(store: Store) -> bool:
    try:
        return store.db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
    except sqlite3.DatabaseError:
        return False
