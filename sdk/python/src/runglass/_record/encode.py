"""Writes any value of a program as JSON, as it is at this moment."""

import base64
import dataclasses
import datetime
import enum
import json
import math
import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from .messages import is_message, plain_message

MAX_PAYLOAD_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 190
# Python refuses to print more than 4,300 digits.
MAX_DECIMAL_BITS = 14_000
CREDENTIAL_KEY = re.compile(
    r"(authorization|(api|access|secret|private)[-_]?key|secret|password|cookie|"
    r"(access|auth|api|bearer|refresh|session)[-_]?token)$",
    re.IGNORECASE,
)


@dataclasses.dataclass(frozen=True)
class Encoded:
    text: str
    is_cut: bool = False


def without_credentials(fields: Mapping[str, object]) -> dict[str, object]:
    return {
        name: "[credential removed]" if isinstance(value, str) and CREDENTIAL_KEY.search(str(name)) else value
        for name, value in fields.items()
    }


def _stand_in(value: object) -> object:
    """What an instance of a class is written as. An iterator is never read, which would use it up."""
    if is_message(value):
        return plain_message(value)
    if isinstance(value, BaseException):
        return {"name": type(value).__name__, "message": str(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset | deque):
        return list(value)
    if isinstance(value, bytes | bytearray):
        return {"base64": base64.b64encode(value).decode()}
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    # A client object in a graph's state holds its keys in plain fields.
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return without_credentials({field.name: getattr(value, field.name) for field in dataclasses.fields(value)})
    # The class that a structured output must fit, whose schema is what the model is sent.
    if isinstance(value, type) and callable(schema := getattr(value, "model_json_schema", None)):
        with suppress(Exception):
            return schema()
    if hasattr(type(value), "model_fields"):
        return without_credentials(vars(value))
    if callable(to_list := getattr(value, "tolist", None)):
        return to_list()
    return str(value)


def _tamed(value: object, ancestors: tuple[int, ...]) -> object:
    """The slow way, for what `json` refuses: cycles, great depth, odd keys, NaN, and objects that raise."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return value if value.bit_length() <= MAX_DECIMAL_BITS else hex(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if id(value) in ancestors:
        return "[circular]"
    if len(ancestors) >= MAX_DEPTH:
        return "[nested too deeply]"
    inside = (*ancestors, id(value))
    try:
        if isinstance(value, dict):
            return {str(name): _tamed(item, inside) for name, item in list(value.items())}
        if isinstance(value, list | tuple):
            return [_tamed(item, inside) for item in value]
        return _tamed(_stand_in(value), inside)
    except Exception:
        return "[unreadable]"


_ENCODER = json.JSONEncoder(default=_stand_in, allow_nan=False, separators=(",", ":"))


def encode(value: object) -> Encoded:
    if isinstance(value, Encoded):
        return value
    try:
        return Encoded(_ENCODER.encode(value))
    except Exception:
        return Encoded(_ENCODER.encode(_tamed(value, ())))


def captured(value: object) -> Encoded | None:
    return None if value is None else encode(value)


def plain_copy(fields: Mapping[str, object]) -> dict[str, object]:
    """A copy that holds none of the program's own objects."""
    return dict(json.loads(encode(dict(fields)).text))


def _shortened(value: Encoded, excess: int) -> Encoded:
    """The beginning of a value, as text, and smaller by about `excess` bytes."""
    whole = json.loads(value.text) if value.text.startswith('"') else value.text
    share = max(0, 0.99 - excess / len(value.text))
    return Encoded(json.dumps(whole[: int(len(whole) * share)]), is_cut=True)


def _joined(members: Mapping[str, Encoded]) -> Encoded:
    text = ",".join(f'"{name}":{value.text}' for name, value in members.items())
    return Encoded(f"{{{text}}}", any(value.is_cut for value in members.values()))


def payload_of(fields: Mapping[str, object], repeated: Mapping[str, Encoded] | None = None) -> Encoded | None:
    """A payload within the site's limit. `repeated` was sent before, so it is the first to go."""
    members = {name: encode(value) for name, value in fields.items() if value is not None}
    if not members and not repeated:
        return None
    payload = _joined({**(repeated or {}), **members})
    if len(payload.text) > MAX_PAYLOAD_BYTES:
        payload = _joined(members)
    while (excess := len(payload.text) - MAX_PAYLOAD_BYTES) > 0:
        largest = max(members, key=lambda name: len(members[name].text))
        members[largest] = _shortened(members[largest], excess)
        payload = _joined(members)
    return payload
