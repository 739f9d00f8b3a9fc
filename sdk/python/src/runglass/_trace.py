import uuid

from ._guard import guarded, harmless, lock
from ._langchain.callbacks import Callbacks
from ._langchain.tree import enclosing_run, enclosing_span
from ._record.encode import encode
from ._record.ending import Ending, ending_of
from ._record.messages import present
from ._record.recording import Recording
from ._record.span import StepKind, current
from ._step import Step, leave_block


def begin_step(recording: Recording, name: str, kind: StepKind, input: object, provider: str | None) -> Step:
    with lock:
        span = enclosing_span()
    return Step(recording, span if span and span.recording is recording else None, name, kind, input, provider)


class Trace(Callbacks):
    """One run. Pass it to LangChain as a callback, or record steps of your own, in a `with` block if you like."""

    def __init__(self, recording: Recording, site: str) -> None:
        super().__init__(recording)
        self.run_id = recording.id
        self.url = f"{site}/r/{recording.id}"
        with guarded():
            outer = enclosing_run()
            if outer:
                outer.announce({})
                recording.parent_run = outer.id

    def step(self, name: str, *, kind: StepKind = "span", input: object = None, provider: str | None = None) -> Step:
        """Begins a step, below the one whose code is running here."""
        return begin_step(self._recording, name, kind, input, provider)

    def score(
        self, name: str, value: float | bool | str, *, step: str | None = None, comment: str | None = None
    ) -> None:
        """Scores the run, or the step with that id, also after its end."""
        with harmless():
            kept_comment = comment if self._recording.has_bodies else None
            score = {"id": str(uuid.uuid4()), "name": name, "value": value, "step": step, "comment": kept_comment}
            text = encode(present(score)).text
            with lock:
                if self._recording.outbox is not None:
                    self._recording.outbox.add_score(text)

    def end(self, answer: object = None) -> None:
        with harmless():
            self._release(Ending("completed", answer if isinstance(answer, str) else self._recording.capture(answer)))

    def fail(self, error: BaseException) -> None:
        with harmless():
            self._release(ending_of(error))

    def pause(self) -> None:
        """Ends the run as waiting. Using the trace again goes on with it."""
        self._release(Ending("waiting"))

    def _release(self, ending: Ending | None) -> None:
        with guarded():
            self._recording.release(ending)

    def __enter__(self) -> "Trace":
        self._entered = current.set(self._recording)
        with guarded():
            self._recording.hold()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        leave_block(self._entered)
        with harmless():
            self._release(None if error is None else ending_of(error))
