"""What the store's parts have in common."""

from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlite_utils import Database


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def instant(value: float) -> datetime:
    return datetime.fromtimestamp(value, UTC)


class Table:
    def __init__(self, db: Database) -> None:
        self.db = db

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.db.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def change(self, sql: str, *values: object) -> int:
        """Return how many rows changed."""
        return self.db.execute(sql, values).rowcount

    def insert(self, sql: str, *values: object) -> int:
        """Return the new row's id."""
        return self.db.execute(sql, values).lastrowid or 0
