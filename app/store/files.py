"""The files that each watch has handed to a run, or found there at first."""

from collections.abc import Mapping

from .table import Table


class Files(Table):
    def known(self, workflow_id: int, trigger_id: int) -> dict[str, str]:
        """Each file's path and signature."""
        sql = "SELECT path, signature FROM files WHERE workflow_id = ? AND trigger_id = ?"
        return dict(self.rows(sql, workflow_id, trigger_id))

    def note(self, workflow_id: int, trigger_id: int, signatures: Mapping[str, str]) -> None:
        rows = ((workflow_id, trigger_id, *item) for item in signatures.items())
        self.db.conn.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", rows)
