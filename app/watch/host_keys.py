"""The SFTP servers whose keys the user has approved."""

import msgspec
from filelock import FileLock

from ...models.errors import InputError
from ..home import Home


class UnknownHostKey(InputError):
    def __init__(self, server: str, fingerprint: str) -> None:
        super().__init__(
            f"the key of {server} is not trusted yet ({fingerprint}); "
            "approve it in the editor, or with `tickwell watch trust`"
        )
        self.server, self.fingerprint = server, fingerprint


class HostKeys:
    """Fingerprints by host and port. In a file, since the launcher never reads the store."""

    def __init__(self, home: Home) -> None:
        self.path = home.folder / "host-keys.json"

    def all(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=dict[str, str])
        except FileNotFoundError:
            return {}
        except msgspec.DecodeError:
            raise InputError(f"{self.path} is damaged; delete it, and approve keys again") from None

    def check(self, server: str, fingerprint: str) -> None:
        trusted = self.all().get(server)
        if trusted is None:
            raise UnknownHostKey(server, fingerprint)
        if trusted != fingerprint:
            raise InputError(
                f"the key of {server} has changed from {trusted} to {fingerprint}, so it may be "
                f"another server; if its owner confirms the change, run "
                f"`tickwell watch forget {server}`"
            )

    def trust(self, server: str, fingerprint: str) -> None:
        """A key that is trusted already stays."""
        with FileLock(f"{self.path}.lock"):
            self._write({server: fingerprint} | self.all())

    def forget(self, server: str) -> None:
        with FileLock(f"{self.path}.lock"):
            keys = self.all()
            if keys.pop(server, None) is None:
                trusted = ", ".join(keys) or "none"
                raise InputError(f"no key is trusted for {server}; the servers are: {trusted}")
            self._write(keys)

    def _write(self, keys: dict[str, str]) -> None:
        partial = self.path.with_suffix(".partial")
        partial.write_bytes(msgspec.json.format(msgspec.json.encode(keys)))
        partial.replace(self.path)
