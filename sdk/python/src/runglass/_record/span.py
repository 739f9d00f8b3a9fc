from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from .encode import Encoded, payload_of
from .ending import Ending
from .messages import present
from .recording import Recording, now

StepKind = Literal["model", "tool", "retriever", "embedding", "agent", "chain", "plumbing", "span"]

MAX_NAME_LENGTH = 200

# The event that ends a step of each kind, and the payload's keys for its input and output.
FORMS = {
    "model": ("model_called", "request", "response"),
    "embedding": ("model_called", "input", "output"),
    "tool": ("tool_called", "args", "result"),
    "retriever": ("span_recorded", "query", "documents"),
}
OTHER_FORM = ("span_recorded", "input", "output")


@dataclass
class Result:
    output: object = None
    input: object = None  # For a step whose input was still streaming in when it began.
    tokens: Mapping[str, object] = field(default_factory=dict)  # By the names that the site has for them.
    model: str | None = None  # The one that answered, where the one asked for may be an alias or a deployment.
    billing: Mapping[str, object] = field(default_factory=dict)  # The tier, and a cost that the provider gave.
    finish_reason: object = None
    rest: Mapping[str, object] = field(default_factory=dict)  # More members for the payload.

    def captured_by(self, recording: Recording) -> "Result":
        rest = {name: recording.capture(value) for name, value in self.rest.items()}
        return replace(self, output=recording.capture(self.output), input=recording.capture(self.input), rest=rest)


@dataclass(eq=False)
class Span:
    """One step, from its start event to its end event. Every method needs the lock."""

    recording: Recording
    id: str
    parent_id: str | None
    kind: StepKind
    name: str | None
    provider: object = None
    node: str | None = None  # The graph's node that the step runs in, after the nodes of the graphs around it.
    round: int | None = None  # For the node itself: the graph's round, which branches side by side share.
    who: Mapping[str, object] = field(default_factory=dict)  # An end user or a thread that the run had not named.
    child_run: str | None = None  # The run that records what happens below this step.
    has_paused: bool = False  # A graph that returns at a static breakpoint.
    has_ended: bool = False
    started_at: datetime = field(default_factory=now)
    _input: Encoded | None = None
    _typed: list[str] = field(default_factory=list)
    _first_token_at: datetime | None = None
    _has_lost_text: bool = False

    def start(self, given: Encoded | None, rest: Mapping[str, object] | None = None) -> None:
        recording = self.recording
        recording.open_steps[self.id] = self.end
        payload = None
        if recording.has_bodies:
            self._input = given
            payload = payload_of({FORMS.get(self.kind, OTHER_FORM)[1]: self._input, **(rest or {})})
        recording.write("step_started", self.started_at, self._data(Result(), None), payload)

    def type(self, piece: object) -> None:
        if self.has_ended or not isinstance(piece, str) or not piece:
            return
        self._first_token_at = self._first_token_at or now()
        outbox = self.recording.outbox
        if self.recording.has_bodies and outbox is not None:
            self._typed.append(piece)
            # After a gap the pieces would read as another answer. The step's end brings the whole.
            self._has_lost_text = self._has_lost_text or not outbox.add_text(self.id, piece)

    def end(self, ending: Ending, result: Result | None = None) -> None:
        if self.has_ended:
            return
        self.has_ended = True
        recording, result = self.recording, result or Result()
        recording.open_steps.pop(self.id, None)
        event = FORMS.get(self.kind, OTHER_FORM)[0]
        data = self._data(result, ending)
        if ending.is_failure:
            data["error"] = ending.error(recording.has_bodies)
            if event == "span_recorded":
                data["status"] = "ERROR"
            else:
                event = "step_failed"
        recording.write(event, now(), data, self._payload(ending, result) if recording.has_bodies else None)
        self._input, self._typed = None, []

    def _payload(self, ending: Ending, result: Result) -> Encoded | None:
        _, input_key, output_key = FORMS.get(self.kind, OTHER_FORM)
        typed = "".join(self._typed) or None
        members = {input_key: result.input, **result.rest}
        if ending.is_failure:
            members |= {output_key: result.output, "partial_response": typed, "stack": ending.stack}
        elif ending.outcome == "waiting":
            members["interrupts"] = ending.value
        else:
            members[output_key] = next((v for v in (result.output, ending.value, typed) if v is not None), None)
        return payload_of(members, {input_key: self._input} if self._input else None)

    def _data(self, result: Result, ending: Ending | None) -> dict[str, object]:
        name = result.model or self.name
        name = name and name[:MAX_NAME_LENGTH]
        tokens = {key: count for key, count in result.tokens.items() if isinstance(count, int) and count >= 0}
        totals = {key: tokens.pop(key, None) for key in ("input_tokens", "output_tokens")}
        wait = self._first_token_at - self.started_at if self._first_token_at else None
        own = {"kind": self.kind, "name": name, "provider": self.provider, "node": self.node, "round": self.round}
        own |= {**tokens, **result.billing, **self.who}
        is_waiting = self.has_paused or (ending and ending.outcome == "waiting")
        own |= {"child_run": self.child_run, "waiting": is_waiting or None}
        return present(
            {
                "span_id": self.id,
                "parent_span_id": self.parent_id,
                "started_at": self.started_at.strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
                "model": name if self.kind in ("model", "embedding") else None,
                "tool": name if self.kind == "tool" else None,
                **totals,
                "finish_reason": result.finish_reason,
                "first_token_ms": None if wait is None else round(wait.total_seconds() * 1000),
                "runglass": present(own),
            }
        )


# The program's own step, or else its run, whose `with` block or function is running here.
current: ContextVar[Span | Recording | None] = ContextVar("runglass", default=None)
