"""What a run says of itself when it begins."""

import hmac
import os
import re
from collections.abc import Mapping, Sequence
from typing import TypedDict

from .._guard import warn
from .encode import encode, without_credentials
from .messages import present

SURFACES = ("api", "chat", "code", "cowork")
RUN_ID = re.compile(r"(?!\.)[\w.-]{1,128}", re.ASCII)
MAX_WORD_LENGTH = 1000
MAX_CONTEXT_BYTES = 64 * 1024


class TraceOptions(TypedDict, total=False):
    agent: str | None
    platform: str | None
    surface: str | None
    thread: object
    user: object
    tags: Sequence[str]
    metadata: Mapping[str, object]
    environment: str | None
    release: str | None
    parent_run: str | None
    bodies: bool
    stream: bool


def _tags_of(options: Mapping[str, object]) -> list[object]:
    tags = options.get("tags")
    return [tags] if isinstance(tags, str) else list(tags) if isinstance(tags, Sequence | set) else []


def merged(base: Mapping[str, object], over: Mapping[str, object]) -> dict[str, object]:
    """Tags and metadata add up, and bodies that are off stay off."""
    metadata = [given for options in (base, over) if isinstance(given := options.get("metadata"), Mapping)]
    return {
        **present(base),
        **present(over),
        "tags": list(dict.fromkeys(map(str, _tags_of(base) + _tags_of(over)))),
        "metadata": {name: value for given in metadata for name, value in given.items()},
        "bodies": all(present(options).get("bodies", True) for options in (base, over)),
    }


def _word(value: object) -> str | None:
    return None if value is None else str(value)[:MAX_WORD_LENGTH] or None


def _surface(given: object) -> object:
    if given not in SURFACES:
        warn("surface", f'The surface "{given}" is not one of {", ".join(SURFACES)}. It is recorded as api.')
    return given if given in SURFACES else "api"


def _parent_run(given: object) -> str | None:
    run_id = _word(given) or os.environ.get("RUNGLASS_PARENT_RUN", "").strip()
    if RUN_ID.fullmatch(run_id):
        return run_id
    if run_id:
        warn("parent", "The parent run is left out, since it is not a run's id. Give the parent's run_id.")
    return None


def _within_limit(name: str, value: object) -> object:
    if len(encode(value).text) <= MAX_CONTEXT_BYTES:
        return value or None
    warn(name, f"A run's {name} is left out, since it has more than 64 KiB.")
    return None


def who_of(named: Mapping[str, object], has_bodies: bool, key: str) -> dict[str, object]:
    """Without bodies, a hash still links the runs of a thread."""
    thread = _word(named.get("thread"))
    if has_bodies:
        return {"thread_id": thread, "user": _word(named.get("user"))}
    return {"thread_id": thread and hmac.digest(key.encode(), thread.encode(errors="replace"), "sha256").hex()}


def context_of(title: object, own: Mapping[str, object], found: Mapping[str, object], key: str) -> dict[str, object]:
    """The program's `own` options outrank those `found` in the invocation."""
    options = merged(found, own)
    metadata = options["metadata"]
    told = who_of(options, bool(options["bodies"]), key)
    if options["bodies"]:
        told |= {name: _word(options.get(name)) for name in ("environment", "release")}
        told |= {"title": _word(title), "tags": _within_limit("tags", options["tags"])}
        told["metadata"] = _within_limit("metadata", isinstance(metadata, dict) and without_credentials(metadata))
    told["surface"] = _surface(options.get("surface", "api"))
    told["platform"] = _word(options.get("platform"))
    # An invocation's name may be content, so the site shows less of one that stands for the agent.
    told["declared"] = bool(own.get("agent") and told["platform"]) or None
    agent, parent_run = _word(options.get("agent")), _parent_run(options.get("parent_run"))
    return present({"agent": agent, "parent_run": parent_run, "runglass": present(told)})
