"""Places LangChain's runs, which are our steps, in the invocations of one trace. Every method needs the lock."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import FrameType

from .._record.encode import Encoded
from .._record.ending import Ending
from .._record.recording import CUT_SHORT, Recording
from .._record.span import Result, Span, StepKind, current
from .ambient import ambient_step, configured_ids, graph_frame, has_paused
from .naming import Start

MOST_REMEMBERED = 10_000


@dataclass(eq=False)
class Invocation:
    root_id: str
    thread: str
    starter: Recording | None  # The other run in which it began.
    open: dict[str, Span] = field(default_factory=dict)  # Its steps that have not ended, parents first.
    # For each pause, the highest step that it has reached: in the end, the graph that returned with it.
    paused: set["OpenStep"] = field(default_factory=set)

    @property
    def is_waiting(self) -> bool:
        return bool(self.paused)

    def resume(self, graph_key: object) -> None:
        returned = [step for step in self.paused if step.span.has_ended and step.graph_key == graph_key]
        self.paused.difference_update(returned[:1])


@dataclass(eq=False)
class OpenStep:
    span: Span
    invocation: Invocation
    is_hidden: bool
    graph: FrameType | None
    graph_key: object


# The trees with a step in progress, among which a nested agent finds the one that started it.
_busy: set["StepTree"] = set()


def enclosing_span() -> Span | None:
    """The innermost step, LangChain's or the program's own, whose code is running here."""
    own, step_id = current.get(), ambient_step()[0]
    spans = [span for tree in _busy if (span := tree.span(step_id)) and span.child_run is None]
    return max([*spans, own] if isinstance(own, Span) else spans, key=lambda span: span.started_at, default=None)


def enclosing_run() -> Recording | None:
    own, span = current.get(), enclosing_span()
    if isinstance(own, Recording) and (span is None or own.parent_run == span.recording.id):
        return own
    return span.recording if span else None


class StepTree:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._open: dict[str, OpenStep] = {}
        # Steps that are not open, with their invocation if late children may still join them.
        self._past: dict[str, Invocation | None] = {}

    def span(self, step_id: str) -> Span | None:
        step = self._open.get(step_id)
        return step.span if step else None

    def step(self, step_id: str) -> OpenStep | None:
        """Needs no lock."""
        return self._open.get(step_id)

    def start(self, start: Start, kind: StepKind, given: Encoded | None, rest: Mapping[str, object]) -> None:
        parent_id = start.parent_id or self._step_around()
        parent = self._open.get(parent_id)
        known = parent.invocation if parent else self._past.get(parent_id)
        if start.id in self._open:
            return
        if (parent_id in self._past and known is None) or (parent and (parent.span.has_ended or parent.span.child_run)):
            return self._remember(start.id, None)

        is_chain = kind in ("chain", "plumbing")
        own = current.get()
        own_step = own if isinstance(own, Span) and own.recording is self._recording else None
        # The program's own step may lie between a LangChain step and its child.
        is_between = own_step is not None and (parent is None or own_step.started_at >= parent.span.started_at)
        span = Span(
            self._recording,
            start.id,
            parent_id=own_step.id if own_step and is_between else parent_id if known else None,
            kind="agent" if is_chain and not known else kind,
            name=start.name,
            provider=start.metadata.get("ls_provider") if kind == "model" else None,
            node=start.node,
            round=start.round,
        )
        graph = graph_frame() if is_chain else None
        if graph is not None:
            start = replace(start, metadata={**configured_ids(graph), **start.metadata})
        invocation = known or self._begin_invocation(start, is_chain, is_graph=graph is not None)
        # A thread that begins inside a node is a helper's own.
        span.who = self._recording.introduce({**start.who, "thread": None} if start.node else start.who)
        is_hidden = known is not None and is_chain and start.is_hidden
        step = self._open[start.id] = OpenStep(span, invocation, is_hidden, graph, start.graph_key)
        if start.resumes:
            invocation.resume(start.graph_key)
        invocation.open[start.id] = span
        _busy.add(self)
        span.start(None if step.is_hidden else given, rest)

    def end(self, step_id: str, ending: Ending, result: Result, answer: str | None) -> None:
        step = self._open.get(step_id)
        if step is None:
            return
        invocation = step.invocation
        is_root = step_id == invocation.root_id
        if ending.outcome == "waiting":
            invocation.paused.discard(step)
            invocation.paused.add(self._open.get(step.span.parent_id or "", step))
        # After `interrupt()` the node that asked is the step that waits.
        elif step not in invocation.paused and has_paused(step.graph):
            invocation.paused.add(step)
            step.span.has_paused = True
        step.graph = None
        # A program that reads a stream commonly stops at the interrupt, and the graph stays paused.
        if is_root and ending.outcome == "cancelled" and invocation.is_waiting:
            ending = Ending()
        self._close(step.span, invocation, may_grow=not ending.is_failure)

        # LangGraph reports a failed run before its other branches have wound down, and some never do.
        if is_root and ending.is_failure:
            for child in reversed(list(invocation.open.values())):
                self._close(child, invocation, may_grow=False)
                child.end(CUT_SHORT)
        try:
            step.span.end(ending, None if step.is_hidden else result)
        finally:
            if is_root:
                self._end_invocation(invocation, ending, answer)

    def _step_around(self) -> str:
        """`with_fallbacks` gives its attempts its own config, so below a root they name no parent."""
        step_id = ambient_step()[0]
        return step_id if step_id in self._open else ""

    def _begin_invocation(self, start: Start, is_chain: bool, is_graph: bool) -> Invocation:
        starter = enclosing_run()
        for outer in _busy - {self}:
            # The outer trace may be shown the nested agent's steps too, which would count their tokens in both runs.
            if outer.span(start.parent_id or "") and (handed_over := outer.span(start.id)):
                handed_over.child_run, starter = self._recording.id, outer._recording

        found = {**start.options(), "agent": start.name if is_chain else None}
        found["platform"] = "langgraph" if is_graph else "langchain"
        if starter is self._recording:
            starter = None
        if starter:
            found["parent_run"] = starter.id
        self._recording.enter(found)
        return Invocation(start.id, str(found["thread"]), starter)

    def _end_invocation(self, invocation: Invocation, ending: Ending, answer: str | None) -> None:
        if not ending.is_failure:
            ending = Ending("waiting") if invocation.is_waiting else Ending("completed", answer)
        if invocation.starter:
            waiting = invocation.starter.waiting_children
            (waiting.add if invocation.is_waiting else waiting.discard)(invocation.thread)
        self._recording.leave(ending)

    def _close(self, span: Span, invocation: Invocation, may_grow: bool) -> None:
        del self._open[span.id], invocation.open[span.id]
        self._remember(span.id, invocation if may_grow else None)
        if not self._open:
            _busy.discard(self)

    def _remember(self, step_id: str, invocation: Invocation | None) -> None:
        self._past[step_id] = invocation
        if len(self._past) > MOST_REMEMBERED:
            del self._past[next(iter(self._past))]
