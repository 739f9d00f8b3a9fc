import os
import sys
import uuid
from collections.abc import Callable, Mapping
from datetime import datetime, timezone

from .._delivery.courier import Courier
from .._delivery.outbox import Entry, Outbox
from .encode import Encoded, captured, encode, payload_of
from .ending import Ending, cancelled, ending_of
from .messages import fields_of, present
from .options import context_of, who_of

GRAVITY = ("completed", "waiting", "cancelled", "failed")
CUT_SHORT = cancelled("The run ended before this step did.")


def now() -> datetime:
    return datetime.now(timezone.utc)


def _entry(event: str, at: datetime, data: Mapping[str, object], payload: Encoded | None = None) -> Entry:
    if payload and payload.is_cut:
        data = {**data, "runglass": {**fields_of(data.get("runglass")), "truncated": True}}
    head = f'{{"type":"event","event":"{event}","time":"{at.isoformat()}","data":{encode(data).text}'
    return Entry(f'{head},"payload":{payload.text}}}', f"{head}}}") if payload else Entry(f"{head}}}")


class Recording:
    """One run. It is open while any invocation is in it, and takes the worst of their outcomes. An invocation after
    that begins the run's next part. With no courier, nothing is recorded. Every method needs the lock."""

    def __init__(self, courier: Courier | None, title: object, options: Mapping[str, object]) -> None:
        self.id = str(uuid.uuid4())
        self.options = options
        self.has_bodies = courier is not None and bool(options["bodies"])
        self.parent_run: str | None = None
        self.open_steps: dict[str, Callable[[Ending], None]] = {}
        # The threads of the runs that it started and that have paused. Its answer may be such a run's draft.
        self.waiting_children: set[str] = set()
        self.outbox = Outbox(self.id, courier.buffer) if courier else None
        self._key = courier.destination.key if courier else ""
        self._title = title
        self._named: set[tuple[str, str]] = set()
        self._invocations = 0
        self._is_held = False
        self._has_begun = False
        self._is_open = False
        self._held_at: datetime | None = None
        self._held_by = 0  # A process id. The child of a fork must not announce its parent's run.
        self._ending = Ending()

    def capture(self, value: object) -> Encoded | None:
        """A body, as it is at this moment. This alone is called without the lock."""
        return captured(value) if self.has_bodies else None

    def enter(self, found: Mapping[str, object]) -> None:
        self._invocations += 1
        self.announce(found)

    def announce(self, found: Mapping[str, object]) -> None:
        """Tells the site of the run. That waits for its first step, since a graph brings its name and its thread."""
        is_ours = not self._is_held or self._held_by == os.getpid()
        if self._invocations and not self._is_open and is_ours and self.outbox is not None:
            self._has_begun = self._is_open = True
            found = {"parent_run": self.parent_run, **present(found)}
            self.introduce(found)
            context = context_of(self._title, self.options, found, self._key)
            self.outbox.begin(_entry("run_created", self._held_at or now(), context), self._exit)

    def introduce(self, found: Mapping[str, object]) -> dict[str, object]:
        """The end user and the thread that a step is the first to name, by which the run is erased too."""
        roles = [role for role in ("thread", "user") if self.options.get(role) is None and found.get(role) is not None]
        fresh = {(role, str(found[role])) for role in roles} - self._named
        self._named |= fresh
        return who_of(dict(fresh), self.has_bodies, self._key)

    def leave(self, ending: Ending) -> None:
        if self._invocations == 0:
            return
        if GRAVITY.index(ending.outcome) >= GRAVITY.index(self._ending.outcome):
            self._ending = ending
        self._invocations -= 1
        if self._invocations == 0:
            self._finish()

    def hold(self) -> None:
        """Keeps the run open between the program's own steps, until `release`."""
        if not self._is_held:
            self._is_held, self._held_at, self._held_by = True, now(), os.getpid()
            self._invocations += 1

    def release(self, ending: Ending | None) -> None:
        """The program has the last word, since it may have got over a failure. With none, its invocations have."""
        if not self._has_begun:
            self.hold()
        if self._is_held:
            self.announce({})
            self._is_held = False
            self._ending = ending or (Ending() if self._ending.is_failure else self._ending)
            self.leave(self._ending)

    def write(self, event: str, at: datetime, data: Mapping[str, object], payload: Encoded | None) -> None:
        if self.outbox is not None:
            self.outbox.add_event(_entry(event, at, data, payload))

    def _exit(self) -> None:
        if isinstance(uncaught := getattr(sys, "last_value", None), BaseException) and not hasattr(sys, "ps1"):
            self._ending = ending_of(uncaught)
        elif self.open_steps or not self._is_held:
            self._ending = cancelled("The process exited before the run ended.")
        self._invocations = 0
        self._finish()

    def _finish(self) -> None:
        self._is_open, self._held_at = False, None
        ending, self._ending = self._ending, Ending()
        data: dict[str, object] = {"runglass": {"waiting": True}} if ending.outcome == "waiting" else {}
        if ending.is_failure:
            data["error"] = ending.error(self.has_bodies)
            for end in reversed(list(self.open_steps.values())):
                end(CUT_SHORT)
        answer = ending.value if self.has_bodies and ending.outcome == "completed" else None
        child_waiting = (self.has_bodies and bool(self.waiting_children)) or None
        key = "response" if isinstance(answer, str) else "output"
        payload = payload_of({key: answer, "child_waiting": child_waiting})
        if self.outbox is not None:
            self.outbox.end(_entry("run_failed" if ending.is_failure else "run_completed", now(), data, payload))
