"""Where LangChain keeps a model's reply, its tokens and a tool's result."""

from .._record.ending import Ending
from .._record.messages import fields_of, is_message, items_of, member, present, role_of, text_of
from .._record.span import Result
from .spend import billing_of, model_of, tokens_of

# Tool calls that are also among a message's blocks are taken from its `tool_calls` alone.
REPEATED_BLOCKS = ("text", "tool_use", "tool_call", "tool_call_chunk", "function_call", "input_json_delta")
FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason")


def _response(generation: object) -> object:
    """A reply in one of the two forms that evidence gives an answer in: bare text, or a message of parts."""
    message = member(generation, "message")
    content = member(generation, "text") if message is None else member(message, "content")
    calls = items_of(member(message, "tool_calls"))
    reasoning = member(member(message, "additional_kwargs"), "reasoning_content")
    if isinstance(content, str) and not calls and not reasoning:
        return content

    parts: list[object] = [{"part_kind": "thinking", "content": reasoning}] if reasoning else []
    for block in [content] if isinstance(content, str) else items_of(content):
        if text := text_of([block]):
            parts.append({"part_kind": "text", "content": text})
        elif not isinstance(block, str) and member(block, "type") not in REPEATED_BLOCKS:
            parts.append(block)
    for call in calls:
        named = {"tool_name": member(call, "name"), "tool_call_id": member(call, "id"), "args": member(call, "args")}
        parts.append({"part_kind": "tool-call", **named})
    return [{"kind": "response", "parts": parts}]


def model_result(response: object, asked: str, provider: object) -> Result:
    first, *others = [each for group in items_of(member(response, "generations")) for each in items_of(group)] or [None]
    message, summary = member(first, "message"), member(response, "llm_output")
    about = present(fields_of(member(first, "generation_info")) | fields_of(member(message, "response_metadata")))
    model = model_of(about, summary, asked, provider)
    return Result(
        output=_response(first),
        model=model,
        tokens=tokens_of(message, about, summary, model),
        billing=billing_of(message, about, summary),
        finish_reason=next((about[key] for key in FINISH_KEYS if about.get(key)), None),
        rest={
            "other_responses": [_response(other) for other in others] or None,
            "invalid_tool_calls": member(message, "invalid_tool_calls") or None,
            "response_metadata": about or None,
        },
    )


def tool_result(output: object) -> Result:
    if not is_message(output):
        return Result(output=output)
    return Result(output=member(output, "content"), rest={"artifact": member(output, "artifact")})


def tool_ending(output: object) -> Ending:
    """A tool that handles its own error, as with `handle_tool_error`, returns it as a message."""
    if is_message(output) and member(output, "status") == "error":
        return Ending("failed", error_class="ToolError", message=text_of(member(output, "content")))
    return Ending()


def answer_in(output: object) -> str | None:
    """What an invocation finally said, where its output makes that plain."""
    messages = items_of(member(output, "messages"))
    candidates = (member(output, "answer"), *messages[-1:], member(output, "output"), output)
    last = next((candidate for candidate in candidates if candidate is not None), None)
    if isinstance(last, str):
        return last
    return text_of(member(last, "content")) or None if role_of(last) == "assistant" else None
