from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from .._guard import guarded
from .._record.encode import without_credentials
from .._record.ending import Ending, ending_of
from .._record.messages import fields_of, member, text_of
from .._record.recording import Recording
from .._record.span import Result
from .naming import start_of
from .results import model_result, tool_result
from .tree import StepTree

if TYPE_CHECKING or find_spec("langchain_core") is None:
    BaseCallbackHandler = object
else:
    from langchain_core.callbacks.base import BaseCallbackHandler


def _pass_on(_run_id: object, output: object) -> object:
    return output


class Callbacks(BaseCallbackHandler):
    # Recording does no I/O. Running in line keeps the order, and catches each value before the graph changes it.
    run_inline = True

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._tree = StepTree(recording)
        if recording.has_bodies and recording.options.get("stream"):
            # LangChain has a model stream for a handler that has these. That changes the program's requests.
            self.tap_output_iter = self.tap_output_aiter = _pass_on

    def __deepcopy__(self, _memo: object) -> "Callbacks":
        return self

    def on_chain_start(self, serialized: object, inputs: object, **given: object) -> None:
        with guarded():
            start = start_of(serialized, given)
            self._tree.start(start, "plumbing" if start.is_plumbing else "chain", inputs)

    def on_chain_end(self, outputs: object, *, run_id: object, inputs: object = None, **_: object) -> None:
        with guarded():
            self._tree.end(str(run_id), Ending(), Result(output=outputs, input=inputs))

    def on_chain_error(self, error: BaseException, *, run_id: object, inputs: object = None, **_: object) -> None:
        with guarded():
            self._tree.end(str(run_id), ending_of(error), Result(input=inputs))

    on_llm_error = on_tool_error = on_retriever_error = on_chain_error

    def on_llm_start(self, serialized: object, prompts: Sequence[object], **given: object) -> None:
        with guarded():
            start, parameters = start_of(serialized, given), fields_of(given.get("invocation_params"))
            name = start.metadata.get("ls_model_name") or parameters.get("model") or parameters.get("model_name")
            rest = {"tools": parameters.pop("tools", None), "parameters": without_credentials(parameters) or None}
            self._tree.start(replace(start, name=str(name or start.name)), "model", prompts[0], rest)

    on_chat_model_start = on_llm_start

    def on_llm_new_token(self, token: object, *, run_id: object, chunk: object = None, **_: object) -> None:
        with guarded():
            # Some models also report their reasoning and their tool calls' arguments as tokens.
            message = member(chunk, "message")
            if span := self._tree.span(str(run_id)):
                span.type(text_of(token if message is None else member(message, "content")))

    def on_llm_end(self, response: object, *, run_id: object, **_: object) -> None:
        with guarded():
            self._tree.end(str(run_id), Ending(), model_result(response))

    def on_tool_start(self, serialized: object, input_str: str, **given: object) -> None:
        with guarded():
            arguments = input_str if given.get("inputs") is None else given["inputs"]
            rest = {"tool_call_id": given.get("tool_call_id")}
            self._tree.start(start_of(serialized, given), "tool", arguments, rest)

    def on_tool_end(self, output: object, *, run_id: object, **_: object) -> None:
        with guarded():
            self._tree.end(str(run_id), Ending(), tool_result(output))

    def on_retriever_start(self, serialized: object, query: str, **given: object) -> None:
        with guarded():
            self._tree.start(start_of(serialized, given), "retriever", query)

    on_retriever_end = on_chain_end
