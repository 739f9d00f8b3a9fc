"""What a model's reply says of the call's price: who answered, on which tier, and each kind of token."""

import re
from collections.abc import Iterable

from .._record.messages import fields_of, member

TIERS = ("flex", "priority", "fast", "batch", "scale")
SNAPSHOT_DATE = re.compile(r"-20\d\d-?\d\d-?\d\d$")
# LangChain adds a configured version to the name that Azure gives, which may have one.
DATED_TWICE = re.compile(r"(-20\d\d-\d\d-\d\d)-20\d\d-\d\d-\d\d$")
# Their APIs count thinking beside the output.
THINKS_APART = re.compile("gemini|gemma|grok", re.IGNORECASE)
# The integrations that always count Gemini's thinking.
GEMINI_THINKS_APART = {"google_genai": False, "google-vertexai": False, "google_vertexai": True}


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and value >= 0 else None


def _detail(details: object, *names: str) -> int | None:
    """LangChain puts the service tier before a detail's name, as in `flex_cache_read`."""
    return next((_count(count) for key, count in fields_of(details).items() if key.endswith(names)), None)


def _said(places: Iterable[object], *keys: str) -> str | None:
    """LangChain joins the text of a stream's chunks, and so repeats a name that more than one of them gave."""
    words = (member(place, key) for place in places for key in keys)
    word = next((each for each in words if isinstance(each, str) and each), None)
    period = (word * 2).find(word, 1) if word else 0
    return word[:period] if word and period > 2 else word


def tokens_of(message: object, about: object, summary: object, model: str) -> dict[str, object]:
    usage, older = fields_of(member(message, "usage_metadata")), fields_of(member(summary, "token_usage"))
    inputs, outputs = usage.get("input_token_details"), usage.get("output_token_details")
    given = _count(usage.get("input_tokens", older.get("prompt_tokens")))
    made = _count(usage.get("output_tokens", older.get("completion_tokens")))
    read, written = _detail(inputs, "cache_read"), _detail(inputs, "cache_creation")
    reasoning, hour = _detail(outputs, "reasoning"), _detail(inputs, "1h_input_tokens", "1hr_input_tokens")
    # Some integrations give the lifetimes only in the provider's own counts, and Anthropic's older ones all the cache.
    own = fields_of(member(about, "usage"))
    hour = hour or _detail(own.get("cache_creation"), "1h_input_tokens")
    if inputs is None and given is not None and given == own.get("input_tokens"):
        read, written = _count(own.get("cache_read_input_tokens")), _count(own.get("cache_creation_input_tokens"))
        given += (read or 0) + (written or 0)
    # LangChain zeroes the sum where it gives the writes by lifetime.
    written = written or (hour or 0) + (_detail(inputs, "5m_input_tokens") or 0) or written

    # A total that is more than the two together shows what was counted beside them.
    gap = 0 if given is None else (_count(usage.get("total_tokens")) or 0) - given - (made or 0)
    cached = (read or 0) + (written or 0)
    thinks_apart = GEMINI_THINKS_APART.get(str(member(about, "model_provider")))
    if gap > 0 and (thinks_apart is not None or (reasoning and "gemini" in model.lower())):
        # Where Gemini's thinking is counted, the rest is what its own tools added to the prompt.
        thinking = 0 if thinks_apart is False or gap < (reasoning or 0) else reasoning or 0
        given, made = (given or 0) + gap - thinking, (made or 0) + thinking
    elif gap > 0 and (gap == reasoning or THINKS_APART.search(model)):
        made, reasoning = (made or 0) + gap, max(reasoning or 0, gap)
    elif cached > 0 and (gap >= cached or cached > (given or 0)):
        given = (given or 0) + cached

    return {
        "input_tokens": given,
        "output_tokens": made,
        "cache_read_tokens": read,
        "cache_write_tokens": written,
        "reasoning_tokens": reasoning,
        "cache_write_1h_tokens": hour or None,
        "input_audio_tokens": _detail(inputs, "audio") or None,
        "input_image_tokens": _detail(inputs, "image") or None,
        "output_audio_tokens": _detail(outputs, "audio") or None,
        "output_image_tokens": _detail(outputs, "image") or None,
    }


def model_of(about: object, summary: object, asked: str, provider: object) -> str:
    """`about` is what the provider said beside the message, and `summary` what LangChain gives for the whole batch."""
    said = _said((about, summary), "model_name", "model", "modelVersion", "model_version")
    answered = DATED_TWICE.sub(r"\1", said) if said else asked
    # A dated snapshot is the model that was asked for, except on Azure, where a deployment may hold an older one.
    is_asked = provider != "azure" and SNAPSHOT_DATE.sub("", answered) == asked
    # Bedrock's ids also say where it ran, which the price depends on.
    return asked if is_asked or "anthropic." in asked else answered


def billing_of(message: object, about: object, summary: object) -> dict[str, object]:
    usage, raw = member(message, "usage_metadata"), member(about, "usage") or member(about, "token_usage")
    said = _said((about, summary, raw), "service_tier") or _said((member(about, "serviceTier"),), "type")
    tiers = (said, *fields_of(member(usage, "input_token_details")))
    # LangSmith's name, and OpenRouter's.
    cost = member(usage, "total_cost") or member(raw, "cost")
    return {
        "service_tier": next((tier for tier in TIERS if tier in tiers), None),
        "cost_usd": cost if isinstance(cost, int | float) and 0 < cost < float("inf") else None,
    }
