"""Times drift on a shared machine, so contenders take turns."""

import time
from statistics import median


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def interleaved(contenders, rounds):
    """Each contender returns its figure. Return each one's median, by the same keys."""
    figures = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            figures[name].append(contender())
    return {name: median(found) for name, found in figures.items()}
