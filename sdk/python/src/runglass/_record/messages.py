"""LangChain's messages, read by their shape."""

from collections.abc import Mapping

ROLES = {"human": "user", "HumanMessageChunk": "user", "ai": "assistant", "AIMessageChunk": "assistant"}
KEPT_FIELDS = ("name", "id", "tool_calls", "invalid_tool_calls", "tool_call_id", "status", "artifact")


def member(value: object, name: str) -> object:
    """A key of a mapping, or a field of anything else."""
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def items_of(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else []


def fields_of(value: object) -> dict[str, object]:
    return dict(value) if isinstance(value, Mapping) else {}


def present(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def is_message(value: object) -> bool:
    fields = getattr(value, "__dict__", ())
    return "content" in fields and "additional_kwargs" in fields


def role_of(message: object) -> object:
    kind = member(message, "role") or member(message, "type")
    return ROLES.get(kind, kind) if isinstance(kind, str) else None


def plain_message(message: object) -> dict[str, object]:
    """A fraction of the size of LangChain's own form, which matters as a graph repeats its messages at every step."""
    fields = vars(message)
    kind = fields.get("role") or fields["type"]
    plain = {"role": ROLES.get(kind, kind), "content": fields["content"]}
    for name in KEPT_FIELDS:
        if (value := fields.get(name)) is not None and (name == "artifact" or value):
            plain[name] = value
    if additional := fields["additional_kwargs"]:
        plain["additional_kwargs"] = {name: value for name, value in additional.items() if name != "tool_calls"}
    return plain


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    blocks = (block for block in items_of(content) if isinstance(block, str) or member(block, "type") == "text")
    return "".join(block if isinstance(block, str) else str(member(block, "text") or "") for block in blocks)
