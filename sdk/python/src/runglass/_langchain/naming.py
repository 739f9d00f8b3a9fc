"""What LangChain's names, tags and metadata say about a step."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from .._record.messages import fields_of, items_of, member

FRAMEWORK_KEY = re.compile(r"ls_|lc_|langgraph_|checkpoint_|__|(thread_id|parent_run|versions)$")
FRAMEWORK_TAG = re.compile(r"graph:step:|seq:step:|map:key:|langsmith:")
FRAMEWORK_NAME = re.compile(r"__start__|__end__|_write|_route|Channel(Read|Write)|Runnable(Lambda|Sequence|Callable)$")


@dataclass(frozen=True)
class Start:
    """The arguments that all of LangChain's start callbacks have."""

    id: str
    parent_id: str | None
    name: str | None
    tags: list[str]
    metadata: dict[str, object]
    resumes: bool = False  # It was given nothing, or a `Command`, as a graph is to go on from its pause.

    @property
    def is_hidden(self) -> bool:
        """The framework's own steps, which only pass on the state that their neighbours show."""
        return "langsmith:hidden" in self.tags

    @property
    def is_plumbing(self) -> bool:
        return self.is_hidden or FRAMEWORK_NAME.match(self.name or "") is not None

    @property
    def node(self) -> str | None:
        task = str(self.metadata.get("langgraph_checkpoint_ns") or "")
        return ".".join(level.partition(":")[0] for level in task.split("|")) or None

    @property
    def round(self) -> int | None:
        step = self.metadata.get("langgraph_step")
        return step if isinstance(step, int) and self.name == self.metadata.get("langgraph_node") else None

    @property
    def graph_key(self) -> tuple[object, object]:
        """The same for the calls of one graph on one thread."""
        return self.name, self.metadata.get("thread_id")

    @property
    def who(self) -> dict[str, object]:
        metadata = self.metadata
        thread = metadata.get("thread_id") or metadata.get("session_id") or metadata.get("conversation_id")
        return {"thread": thread, "user": metadata.get("user_id")}

    def options(self) -> dict[str, object]:
        """What an invocation's own configuration says about its run."""
        metadata = self.metadata
        return {
            **self.who,
            "parent_run": metadata.get("parent_run"),
            "tags": [tag for tag in self.tags if not FRAMEWORK_TAG.match(tag)],
            "metadata": {key: value for key, value in metadata.items() if not FRAMEWORK_KEY.match(str(key))},
        }


def start_of(serialized: object, given: Mapping[str, object]) -> Start:
    name = given.get("name") or member(serialized, "name") or next(reversed(items_of(member(serialized, "id"))), None)
    parent_id = given.get("parent_run_id")
    return Start(
        id=str(given["run_id"]),
        parent_id=None if parent_id is None else str(parent_id),
        name=str(name) if name else None,
        tags=[str(tag) for tag in items_of(given.get("tags"))],
        metadata=fields_of(given.get("metadata")),
    )
