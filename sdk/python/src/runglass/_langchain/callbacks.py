from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from .._guard import guarded, harmless, lock
from .._record.encode import plain_copy, without_credentials
from .._record.ending import Ending, ending_of
from .._record.messages import fields_of, member, text_of
from .._record.recording import Recording
from .._record.span import Result, StepKind
from .ambient import graph_frame
from .naming import Start, start_of
from .results import answer_in, model_result, tool_ending, tool_result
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

    def _start(self, start: Start, kind: StepKind, given: object, **rest: object) -> None:
        capture = self._recording.capture
        is_top = self._tree.step(start.parent_id or "") is None
        if is_top:
            start = replace(start, metadata=plain_copy(start.metadata))
        body = None if kind == "plumbing" and start.is_hidden and not is_top else capture(given)
        more = {name: capture(value) for name, value in rest.items()}
        with lock:
            self._tree.start(start, kind, body, more)

    def _end(self, run_id: object, ending: Ending, result: Result) -> None:
        if (step := self._tree.step(str(run_id))) is None:
            return
        answer = answer_in(result.output) if step.span.id == step.invocation.root_id else None
        result = Result() if step.is_hidden else result.captured_by(self._recording)
        with lock:
            self._tree.end(str(run_id), ending, result, answer)

    def on_chain_start(self, serialized: object, inputs: object, **given: object) -> None:
        with harmless():
            start = start_of(serialized, given)
            if inputs is None or type(inputs).__name__ == "Command":
                start = replace(start, resumes=True)
            # A graph that is given nothing goes on from its pause, which the site reads in LangChain's spelling.
            if inputs is None and (start.parent_id is None or graph_frame()):
                inputs = {"input": None}
            self._start(start, "plumbing" if start.is_plumbing else "chain", inputs)

    def on_chain_end(self, outputs: object, *, run_id: object, inputs: object = None, **_: object) -> None:
        with harmless():
            self._end(run_id, Ending(), Result(output=outputs, input=inputs))

    def on_chain_error(self, error: BaseException, *, run_id: object, inputs: object = None, **_: object) -> None:
        with harmless():
            self._end(run_id, ending_of(error), Result(input=inputs))

    on_llm_error = on_tool_error = on_retriever_error = on_chain_error

    def on_llm_start(self, serialized: object, prompts: Sequence[object], **given: object) -> None:
        with harmless():
            start, parameters = start_of(serialized, given), fields_of(given.get("invocation_params"))
            name = start.metadata.get("ls_model_name") or parameters.get("model") or parameters.get("model_name")
            rest = {"tools": parameters.pop("tools", None), "parameters": without_credentials(parameters) or None}
            self._start(replace(start, name=str(name or start.name)), "model", prompts[0], **rest)

    on_chat_model_start = on_llm_start

    def on_llm_new_token(self, token: object, *, run_id: object, chunk: object = None, **_: object) -> None:
        with guarded():
            # Some models also report their reasoning and their tool calls' arguments as tokens.
            message = member(chunk, "message")
            if span := self._tree.span(str(run_id)):
                span.type(text_of(token if message is None else member(message, "content")))

    def on_llm_end(self, response: object, *, run_id: object, **_: object) -> None:
        with harmless():
            if step := self._tree.step(str(run_id)):
                self._end(run_id, Ending(), model_result(response, step.span.name or "", step.span.provider))

    def on_tool_start(self, serialized: object, input_str: str, **given: object) -> None:
        with harmless():
            arguments = input_str if given.get("inputs") is None else given["inputs"]
            self._start(start_of(serialized, given), "tool", arguments, tool_call_id=given.get("tool_call_id"))

    def on_tool_end(self, output: object, *, run_id: object, **_: object) -> None:
        with harmless():
            self._end(run_id, tool_ending(output), tool_result(output))

    def on_retriever_start(self, serialized: object, query: str, **given: object) -> None:
        with harmless():
            self._start(start_of(serialized, given), "retriever", query)

    on_retriever_end = on_chain_end
