"""Who is running things. Each holds a file lock, which the system frees however it ends."""

from filelock import BaseFileLock, FileLock, Timeout

from ..home import Home


def lock_of(home: Home, owner: str = "") -> BaseFileLock:
    """The scheduler's lock, or that of a process running something alone."""
    home.locks.mkdir(mode=0o700, exist_ok=True)
    return FileLock(home.locks / (f"{owner}.solo" if owner else "scheduler"), thread_local=False)


def is_present(home: Home, owner: str = "") -> bool:
    try:
        with lock_of(home, owner).acquire(blocking=False):
            return False
    except Timeout:
        return True
    except OSError:  # A folder that cannot be written has no scheduler of ours.
        return False
