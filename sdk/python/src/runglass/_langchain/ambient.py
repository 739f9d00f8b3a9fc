"""What LangChain and LangGraph know, and tell no callback."""

import inspect
import sys
from types import FrameType
from uuid import UUID

from .._record.messages import items_of, member

# LangGraph calls a handler from a few frames below its own.
FRAMES_SEARCHED = 12


def ambient_step() -> tuple[str, list[object]]:
    """The id of the LangChain step whose code is running here, and its handlers."""
    variable = getattr(sys.modules.get("langchain_core.runnables.config"), "var_child_runnable_config", None)
    callbacks = member(variable and variable.get(), "callbacks")
    return str(member(callbacks, "parent_run_id")), items_of(member(callbacks, "handlers"))


def graph_frame() -> FrameType | None:
    """The frame of the graph that is calling a start callback, if a graph is."""
    frame = inspect.currentframe()
    for _ in range(FRAMES_SEARCHED):
        if frame is None:
            break
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith(("runglass.", "langchain_core.callbacks")):
            return frame if module.startswith("langgraph.pregel") else None
        frame = frame.f_back
    return None


def configured_ids(graph: FrameType) -> dict[str, object]:
    """LangGraph copies these into the metadata only if they are strings or numbers, and they are often UUIDs."""
    configurable = member(graph.f_locals.get("config"), "configurable")
    return {key: str(value) for key in ("thread_id", "user_id") if isinstance(value := member(configurable, key), UUID)}


def has_paused(graph: FrameType | None) -> bool:
    """A pause at `interrupt_before` or `interrupt_after` shows only in the state of the graph's loop."""
    return str(member(graph and graph.f_locals.get("loop"), "status")).startswith("interrupt")
