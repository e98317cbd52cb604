"""Tickwell's own rotating log."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from .home import Home


def start_own_log(home: Home) -> None:
    logging.raiseExceptions = False  # A full disk must not fill the terminal as well.
    with suppress(OSError):  # A view-only store has no log.
        handler = RotatingFileHandler(home.own_log, "a", 2_000_000, 3, "utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger = logging.getLogger("tickwell")
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.info("Started")
