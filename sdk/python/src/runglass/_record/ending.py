import traceback
from dataclasses import dataclass
from typing import Literal

from .encode import captured

MAX_MESSAGE_LENGTH = 2000
CANCELLING = {"CancelledError", "GeneratorExit", "KeyboardInterrupt", "GraphDrained"}


@dataclass(frozen=True)
class Ending:
    outcome: Literal["completed", "waiting", "cancelled", "failed"] = "completed"
    value: object = None  # The answer, or the question that is waited on.
    error_class: str = ""
    message: str = ""
    stack: str | None = None

    @property
    def is_failure(self) -> bool:
        return self.outcome in ("failed", "cancelled")

    def error(self, has_bodies: bool) -> str:
        whole = f"{self.error_class}: {self.message}" if has_bodies and self.message else self.error_class
        return whole[:MAX_MESSAGE_LENGTH]


def cancelled(message: str) -> Ending:
    # The site reads an error of this class as a cancellation.
    return Ending("cancelled", error_class="CancelledError", message=message)


def _message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


def _reason_of(error: BaseException) -> str:
    """LangGraph cancels a branch with a bare object for a message, which would print as an address."""
    said = _message_of(error) if all(isinstance(arg, str) for arg in error.args) else ""
    name = type(error).__name__
    return said or ("The task was cancelled." if name == "CancelledError" else name)


def ending_of(error: BaseException) -> Ending:
    """LangGraph also pauses, and hands over to a parent graph, by raising."""
    classes = {kind.__name__ for kind in type(error).__mro__}
    if "GraphInterrupt" in classes:
        return Ending("waiting", captured(next(iter(error.args), None)))
    if "ParentCommand" in classes:
        return Ending("completed", captured(next(iter(error.args), None)))
    if classes & CANCELLING or (isinstance(error, SystemExit) and not error.code):
        return cancelled(_reason_of(error))
    stack = "".join(traceback.format_exception(error))
    return Ending("failed", error_class=type(error).__name__, message=_message_of(error), stack=stack)
