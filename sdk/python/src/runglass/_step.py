import uuid
from contextlib import suppress
from contextvars import Token

from ._guard import guarded, harmless, lock
from ._record.ending import Ending, ending_of
from ._record.recording import Recording
from ._record.span import Result, Span, StepKind, current


def leave_block(token: Token[Span | Recording | None]) -> None:
    # A generator that holds a `with` block may be closed from another context, which never entered it.
    with suppress(ValueError):
        current.reset(token)


class Step:
    """A step of the program's own. It has begun. End it, or use it in a `with` block, in which other steps nest."""

    def __init__(
        self, recording: Recording, parent: Span | None, name: str, kind: StepKind, input: object, provider: str | None
    ) -> None:
        self.id = str(uuid.uuid4())
        self._span = Span(recording, self.id, parent.id if parent else None, kind, str(name), provider)
        self._tokens: dict[str, object] = {}
        with harmless():
            given = recording.capture(input)
            with lock:
                if parent is None:
                    recording.hold()
                    recording.announce({})
                self._span.start(given)

    def step(self, name: str, *, kind: StepKind = "span", input: object = None, provider: str | None = None) -> "Step":
        """Begins a step below this one, from any thread."""
        return Step(self._span.recording, self._span, name, kind, input, provider)

    def text(self, piece: str | None) -> None:
        """Sends the next piece of what the step is typing."""
        with guarded():
            self._span.type(piece)

    def usage(
        self,
        *,
        input: int | None = None,
        output: int | None = None,
        cache_read: int | None = None,
        cache_write: int | None = None,
        reasoning: int | None = None,
    ) -> None:
        """`input` includes the cached tokens, and `output` those of reasoning."""
        names = ("input", "output", "cache_read", "cache_write", "reasoning")
        for name, count in zip(names, (input, output, cache_read, cache_write, reasoning), strict=True):
            if count is not None:
                self._tokens[f"{name}_tokens"] = count

    def end(self, output: object = None) -> None:
        with harmless():
            self._end(Ending(), self._span.recording.capture(output))

    def fail(self, error: BaseException) -> None:
        with harmless():
            self._end(ending_of(error), None)

    def _end(self, ending: Ending, output: object) -> None:
        with lock:
            self._span.end(ending, Result(output=output, tokens=self._tokens))

    def __enter__(self) -> "Step":
        self._entered = current.set(self._span)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        leave_block(self._entered)
        if error is None:
            self.end()
        else:
            self.fail(error)
