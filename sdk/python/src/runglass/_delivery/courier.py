"""Sends the outboxes of one destination, on threads that never keep the process alive."""

import atexit
import os
import random
import sys
import threading
import time

from .._guard import guarded, lock, warn
from .outbox import Buffer, Outbox, Request
from .post import Connection, Destination, Reply

THREADS = 4
GATHER_SECONDS = 0.05
FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 4.0
# While someone waits in `flush`, a site that comes back should be found soon.
HURRIED_RETRY_SECONDS = 0.25
EXIT_WAIT_SECONDS = 2.0


class Courier:
    def __init__(self, destination: Destination, buffer_bytes: int) -> None:
        self.destination = destination
        self.buffer = Buffer(buffer_bytes, self._note_due)
        self.reset()

    def reset(self) -> None:
        """Also for the child of a fork, which has no threads, and must not send what its parent will."""
        self.buffer.size = 0
        self.buffer.open.clear()
        self._due: dict[Outbox, float] = {}
        self._sending: set[Outbox] = set()
        self._has_threads = False
        self._flushes = 0
        self._failures = 0
        self._failed_at = 0.0
        self._last_reply = Reply("taken")

    def flush(self, timeout: float) -> bool:
        with lock:
            goals = {outbox: outbox.settled + len(outbox) for outbox in (*self._sending, *self._due) if len(outbox)}
            if not goals:
                return self._last_reply.kind != "refused"
            self._flushes += 1
            lock.notify_all()
            try:
                is_done = lock.wait_for(lambda: all(outbox.settled >= goal for outbox, goal in goals.items()), timeout)
            finally:
                self._flushes -= 1
            if not is_done:
                self._complain(f"{self.destination.site} has not taken everything after {timeout} s.")
            return is_done and not any(outbox.is_refused for outbox in goals)

    def finish(self) -> None:
        """Ends the runs that are open, and waits for as long as the site keeps taking entries."""
        with guarded():
            for outbox in list(self.buffer.open):
                if outbox.on_exit:
                    outbox.on_exit()
            before = self.buffer.size + 1
            while 0 < self.buffer.size < before:
                before = self.buffer.size
                self.flush(EXIT_WAIT_SECONDS)

    def _complain(self, message: str) -> None:
        warn(f"delivery {self.destination.site}", message)

    def _note_due(self, outbox: Outbox) -> None:
        if outbox not in self._due:
            self._due[outbox] = time.monotonic() + GATHER_SECONDS
            lock.notify_all()
        if self._has_threads:
            return
        self._has_threads = True
        for _ in range(THREADS):
            threading.Thread(target=self._deliver, name="runglass", daemon=True).start()
        # A child of `multiprocessing` leaves without running `atexit`.
        if (util := sys.modules.get("multiprocessing.util")) and sys.modules["multiprocessing"].parent_process():
            util.Finalize(None, self.finish, exitpriority=0)

    def _deliver(self) -> None:
        connection = Connection(self.destination)
        while True:
            with lock:
                outbox = self._next_in_turn()
                request = outbox.next_request()
            reply = connection.post(request.path, request.body)
            with guarded():
                self._note(outbox, request, reply)

    def _ready_at(self, outbox: Outbox) -> float:
        if not self._failures:
            return 0 if self._flushes else self._due[outbox]
        longest = HURRIED_RETRY_SECONDS if self._flushes else LONGEST_RETRY_SECONDS
        return self._failed_at + min(longest, FIRST_RETRY_SECONDS * 2.0 ** min(self._failures, 10))

    def _next_in_turn(self) -> Outbox:
        while True:
            now = time.monotonic()
            self._beat(now)
            # A site that is away is asked by one request at a time.
            may_send = not (self._failures and self._sending)
            outbox = next((due for due in self._due if may_send and due not in self._sending), None)
            wait = 0.5 if outbox is None else self._ready_at(outbox) - now
            if outbox is not None and wait <= 0:
                del self._due[outbox]
                self._sending.add(outbox)
                return outbox
            lock.wait(wait if self._due or self.buffer.open else None)

    def _beat(self, now: float) -> None:
        """The more runs are open, the less often each is heard from, so that heartbeats stay a small load."""
        quiet_seconds = min(60, max(1, len(self.buffer.open) / 10))
        for outbox in list(self.buffer.open):
            if not outbox.is_refused and outbox not in self._sending and now - outbox.sent_at >= quiet_seconds:
                self._due.setdefault(outbox, now)

    def _note(self, outbox: Outbox, request: Request, reply: Reply) -> None:
        self._sending.discard(outbox)
        self._last_reply = reply
        outbox.sent_at = time.monotonic()
        lock.notify_all()
        if reply.kind in ("unreachable", "misdirected"):
            self._failures += 1
            # Its own generator, so that a program's seeded one is left alone.
            self._failed_at = outbox.sent_at - random.SystemRandom().uniform(0, FIRST_RETRY_SECONDS)
            # One failure may be no more than an idle connection closing.
            if self._failures > 1 or reply.kind == "misdirected":
                self._complain(f"{reply.cause} Delivery is being retried.")
        else:
            self._failures = 0
            outbox.settle(request, reply)
        if len(outbox):
            self._due.setdefault(outbox, outbox.sent_at)
        else:
            self._due.pop(outbox, None)


_couriers: dict[tuple[Destination, int], Courier] = {}


def courier_for(destination: Destination, buffer_bytes: int) -> Courier:
    with lock:
        return _couriers.setdefault((destination, buffer_bytes), Courier(destination, buffer_bytes))


@atexit.register
def _finish_all() -> None:
    for courier in list(_couriers.values()):
        courier.finish()


def _reset_all() -> None:
    for courier in _couriers.values():
        courier.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
