"""The entries of one run that the site has not acknowledged, in order. Every method needs the lock."""

import json
import os
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from .._guard import warn
from .post import Reply

# Below the 1 MB that proxies commonly allow. A larger entry goes alone.
BATCH_BYTES = 900_000
# Bodies give way first, so that a full buffer still keeps the tree, the times and the tokens.
SHARE_FOR_BODIES = 0.75
SHARE_FOR_STEPS = 0.95


@dataclass(frozen=True)
class Entry:
    text: str  # ASCII, so its length is its size.
    without_payload: str | None = None
    is_notice: bool = False


@dataclass(frozen=True)
class Request:
    path: str
    body: str
    entries: int | None  # None for a score, and 0 for a heartbeat.


@dataclass
class Buffer:
    """What the outboxes of one destination share."""

    limit: int
    on_due: Callable[["Outbox"], None]
    size: int = 0
    open: set["Outbox"] = field(default_factory=set)

    def has_room(self, size: int, share: float) -> bool:
        return self.size + size <= self.limit * share


def _notice(cause: str, losses: Mapping[str, int]) -> Entry:
    notice = {"type": "event", "event": "entries_dropped", "data": {"cause": cause, **losses}}
    return Entry(json.dumps(notice), is_notice=True)


class Outbox:
    def __init__(self, run_id: str, buffer: Buffer) -> None:
        self.settled = 0  # How many entries and scores have left, by delivery or for good.
        self.is_refused = False
        self.sent_at = time.monotonic()
        self.on_exit: Callable[[], None] | None = None
        self._run_id = run_id
        self._buffer = buffer
        self._writer = str(uuid.uuid4())
        self._pid: int | None = None
        self._queue: deque[Entry] = deque()
        self._scores: deque[str] = deque()
        self._held = 0
        self._most_entries: int | None = None
        self._losses: Counter[str] = Counter()
        self._opening: Entry | None = None
        self._is_opening_due = False

    def __len__(self) -> int:
        return len(self._queue) + len(self._scores)

    def begin(self, entry: Entry, on_exit: Callable[[], None]) -> None:
        self._pid = self._pid or os.getpid()
        self._opening, self._is_opening_due, self.on_exit = entry, True, on_exit
        self._buffer.open.add(self)
        self._has_opened()

    def add_event(self, entry: Entry) -> None:
        bare = entry.without_payload
        if not self._admit(entry, SHARE_FOR_BODIES if bare else SHARE_FOR_STEPS):
            self._lose("bodies" if bare and self._admit(Entry(bare), SHARE_FOR_STEPS) else "events")

    def add_text(self, span_id: str, text: str) -> bool:
        is_added = self._admit(Entry(json.dumps({"type": "text", "span_id": span_id, "text": text})), SHARE_FOR_BODIES)
        if not is_added:
            self._lose("text_pieces")
        return is_added

    def add_score(self, text: str) -> None:
        if self.is_refused or not self._buffer.has_room(len(text), 1):
            return warn("score", "A score is dropped, since its run was refused or the buffer is full.")
        self._scores.append(text)
        self._buffer.size += len(text)
        self._buffer.on_due(self)

    def end(self, entry: Entry) -> None:
        """A run that could begin can always end, and say what it lost."""
        self._buffer.open.discard(self)
        self.on_exit = None
        if not self._has_opened():
            return
        if entry.without_payload and not self._buffer.has_room(len(entry.text), SHARE_FOR_BODIES):
            self._lose("bodies")
            entry = Entry(entry.without_payload)
        self._report_losses()
        self._push(entry)

    def next_request(self) -> Request:
        if self._scores:
            return Request(f"{self._run_id}/scores", self._scores[0], None)
        texts: list[str] = []
        size = 0
        for entry in islice(self._queue, self._most_entries):
            size += len(entry.text)
            if texts and size > BATCH_BYTES:
                break
            texts.append(entry.text)
        body = f'{{"from":{self._held},"writer":"{self._writer}-{self._pid}","entries":[{",".join(texts)}]}}'
        return Request(self._run_id, body, len(texts))

    def settle(self, request: Request, reply: Reply) -> None:
        if reply.kind == "refused":
            self._abandon(reply.cause)
        elif request.entries is None:
            if reply.kind == "rejected":
                warn("score", f"{reply.cause} That score is not recorded.")
            self._buffer.size -= len(self._scores.popleft())
            self.settled += 1
        elif reply.kind == "gap":
            self._rewind(reply.held)
        elif reply.kind == "rejected":
            self._narrow(request.entries, reply.cause)
        else:
            self._replace_first(request.entries, [])
            self._held += request.entries
            self._most_entries = self._most_entries and min(self._most_entries * 2, BATCH_BYTES)
            if self in self._buffer.open and not self._queue:
                self._report_losses()

    def _rewind(self, held: int) -> None:
        """Goes on from what the site still holds, as after a restore from a backup."""
        notice = _notice("The site no longer held them.", {"events": self._held - held})
        self._held = held
        self._replace_first(0, [self._opening, notice] if held == 0 and self._opening else [notice])

    def _narrow(self, count: int, cause: str) -> None:
        """Narrows a rejected batch down to the entry at fault, and gives up as little of that as will do."""
        if count > 1:
            self._most_entries = (count + 1) // 2
        elif count == 0 or self._queue[0].is_notice:
            self._abandon(cause)
        else:
            warn("rejected", f"{cause} An entry is left out, and its run says so.")
            bare = self._queue[0].without_payload
            kept = [_notice(cause, {"bodies": 1}), Entry(bare)] if bare else [_notice(cause, {"events": 1})]
            self._replace_first(1, kept)

    def _abandon(self, cause: str) -> None:
        warn("refused", f"{cause} The rest of that run is not recorded.")
        self.is_refused = True
        self._replace_first(len(self._queue), [])
        self._buffer.size -= sum(map(len, self._scores))
        self.settled += len(self._scores)
        self._scores.clear()
        self._buffer.open.discard(self)

    def _has_opened(self) -> bool:
        if self._pid != os.getpid():
            warn("fork", "A run that began before a fork belongs to the parent. Make a new trace in the child.")
            return False
        if self._is_opening_due and self._opening and self._buffer.has_room(len(self._opening.text), 1):
            self._is_opening_due = False
            self._push(self._opening)
        return not self._is_opening_due

    def _admit(self, entry: Entry, share: float) -> bool:
        has_room = self._has_opened() and self._buffer.has_room(len(entry.text), share)
        if has_room:
            self._push(entry)
        return has_room

    def _push(self, entry: Entry) -> None:
        if not self.is_refused:
            self._queue.append(entry)
            self._buffer.size += len(entry.text)
            self._buffer.on_due(self)

    def _replace_first(self, count: int, entries: list[Entry]) -> None:
        self._buffer.size -= sum(len(self._queue.popleft().text) for _ in range(count))
        self._queue.extendleft(reversed(entries))
        self._buffer.size += sum(len(entry.text) for entry in entries)
        self.settled += count - len(entries)

    def _lose(self, what: str) -> None:
        self._losses[what] += 1
        if self._pid == os.getpid():
            warn("full", "The buffer is full, so bodies and then steps are dropped. Each run says what it lost.")

    def _report_losses(self) -> None:
        if self._losses:
            self._push(_notice("The tracer's buffer was full.", self._losses))
            self._losses.clear()
