"""Keeps the tracer's faults, and its threads, away from the program."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

REPEAT_SECONDS = 3600

# One lock for all state. It is re-entrant, since the garbage collector can end a dropped stream anywhere.
lock = threading.Condition(threading.RLock())

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)

_logger = logging.getLogger("runglass")
_warned_at: dict[str, float] = {}


def warn(topic: str, message: str) -> None:
    now = time.monotonic()
    if topic not in _warned_at or now - _warned_at[topic] >= REPEAT_SECONDS:
        _warned_at[topic] = now
        _logger.warning("runglass: %s", message)


@contextmanager
def harmless() -> Iterator[None]:
    """For reading the program's values. That runs their own code, which may wait for a thread that needs the lock."""
    try:
        yield
    except Exception as error:
        warn("fault", f"Something was not recorded, because of a fault in the tracer: {error!r}")


@contextmanager
def guarded() -> Iterator[None]:
    with harmless(), lock:
        yield
