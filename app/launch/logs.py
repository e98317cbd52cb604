"""Reading an attempt's log, a piece at a time, with its secrets masked."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# A secret is masked in each encoding that a program may print it in, not only the one shown.
_ENCODINGS = ("utf-8", "utf-16-le", *(("mbcs", "oem") if sys.platform == "win32" else ("latin-1",)))
_ERROR = re.compile(r"error|exception|fatal|fail|denied|not found|no such|cannot", re.IGNORECASE)


def is_error_line(line: str) -> bool:
    return _ERROR.search(line) is not None


class Log:
    """Offsets count bytes. A log that is not there yet, or any more, is empty."""

    def __init__(self, path: Path, secrets: Iterable[str] = ()) -> None:
        self.path = path
        written = {
            secret.encode(encoding, errors)
            for secret in filter(None, secrets)
            for encoding in _ENCODINGS
            for errors in ("replace", "backslashreplace")
        }
        self.secrets = sorted(written, key=len, reverse=True)

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except FileNotFoundError:
            return 0

    def settled_size(self) -> int:
        """How much of a growing log can be shown: its end may be the first part of a secret."""
        size = self.size()
        tail = Log(self.path).read(max(size - self._margin, 0), min(size, self._margin))
        begun = (
            length
            for length in range(len(tail), 0, -1)
            if any(secret.startswith(tail[-length:]) for secret in self.secrets)
        )
        return size - next(begun, 0)

    @property
    def _margin(self) -> int:
        return len(self.secrets[0]) if self.secrets else 0

    def read(self, start: int, length: int) -> bytes:
        """Masking keeps the length, and finds a secret that lies across either end."""
        first = max(start - self._margin, 0)
        try:
            with self.path.open("rb") as file:
                file.seek(first)
                data = file.read(start - first + length + self._margin)
        except FileNotFoundError:
            return b""
        for secret in self.secrets:
            data = data.replace(secret, b"*" * len(secret))
        return data[start - first :][:length]

    def text(self, start: int, length: int) -> str:
        return as_text(self.read(start, length))

    def last_error_line(self) -> str:
        tail = self.text(max(self.size() - 8192, 0), 8192)
        lines = [line.strip() for line in tail.splitlines() if line.strip()][-10:]
        line = next(filter(is_error_line, reversed(lines)), lines[-1] if lines else "")
        return line[:300]

    def scrub(self) -> None:
        """Mask the secrets in the file itself."""
        if self.secrets and self.path.exists():
            with self.path.open("r+b") as file:
                for start in range(0, self.size(), 1 << 20):
                    file.write(self.read(start, 1 << 20))


def as_text(data: bytes) -> str:
    return _COLOUR.sub("", data.decode("utf-8", "replace")).replace("\0", "\ufffd")
