"""Programs that use the Python tracer. Each one named on the command line runs, and prints its name and result."""

import asyncio
import json
import multiprocessing
import os
import sys
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from langchain_core.documents import Document
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import ToolException, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from runglass import Runglass

runglass = Runglass()
model = ChatOpenAI(model="gpt-4o-mini", api_key="made-up-model-key", max_retries=0, stream_usage=True)
QUESTION = {"messages": [("user", "What is the weather in Lisbon?")]}


def forecaster(weather=lambda city: f"19 C in {city}"):
    @tool
    def get_weather(city: str) -> str:
        """The weather in a city."""
        return weather(city)

    get_weather.handle_tool_error = True
    graph = StateGraph(MessagesState)
    graph.add_node("agent", lambda state: {"messages": [model.bind_tools([get_weather]).invoke(state["messages"])]})
    graph.add_node("tools", ToolNode([get_weather], handle_tool_errors=True))
    graph.add_edge(START, "agent").add_conditional_edges("agent", tools_condition).add_edge("tools", "agent")
    return graph


def side_by_side(**nodes):
    graph = StateGraph(MessagesState)
    for name, node in nodes.items():
        graph.add_node(name, node).add_edge(START, name)
    return graph.compile(name="outer")


def ask(state):
    return {"messages": [model.invoke(state["messages"])]}


def invoke(graph, trace=None, given=QUESTION, **config):
    trace = trace or runglass.trace("Forecast")
    graph.invoke(given, {"callbacks": [trace], **config})
    return trace.run_id


def fail(message):
    raise LookupError(message)


def context():
    trace = runglass.trace("Forecast", surface="chat", release="r7", tags=["beta"], metadata={"api_key": "hunter2"})
    config = {"configurable": {"thread_id": "t-1"}, "metadata": {"user_id": "u-1"}, "tags": ["web"]}
    return invoke(forecaster().compile(name="forecaster"), trace, **config)


def parallel_async():
    class Shelf(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document("Lisbon is mild.")]

    async def ask_async(state):
        return {"messages": [await model.ainvoke(state["messages"])]}

    def look(_):
        Shelf().invoke("Lisbon")

    trace = runglass.trace("Both", stream=True)
    asyncio.run(side_by_side(left=ask_async, look=look, right=ask).ainvoke(QUESTION, {"callbacks": [trace]}))
    return trace.run_id


def subgraph():
    return invoke(side_by_side(inner=forecaster().compile(name="forecaster")))


def handled_error():
    return invoke(forecaster(fail).compile(name="forecaster"))


def returned_error():
    def refuse(city):
        raise ToolException(f"No station in {city}")

    return invoke(forecaster(refuse).compile(name="forecaster"))


def fatal_error():
    trace = runglass.trace("Fails")
    try:
        invoke(side_by_side(broken=lambda _: fail("no such city")), trace)
    except LookupError:
        return trace.run_id


def interrupted():
    graph = forecaster(lambda city: interrupt(f"Look up {city}?")).compile(name="f", checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "t-2"}}
    left, resumed = runglass.trace("Left waiting"), runglass.trace("Resumed")
    invoke(graph, left, configurable={"thread_id": "t-3"})
    invoke(graph, resumed, **thread)
    return [left.run_id, invoke(graph, resumed, Command(resume="yes"), **thread)]


def paused_before():
    graph = forecaster().compile(name="f", checkpointer=InMemorySaver(), interrupt_before=["tools"])
    trace = runglass.trace("Paused")
    asyncio.run(graph.ainvoke(QUESTION, {"callbacks": [trace], "configurable": {"thread_id": "t-4"}}))
    return [trace.run_id, invoke(graph, configurable={"thread_id": "t-5"})]


def drafted():
    def say(words):
        return lambda _: {"messages": [("assistant", words)]}

    steps = StateGraph(MessagesState).add_sequence([("draft", say("Draft")), ("send", say("Sent"))])
    graph = steps.add_edge(START, "draft").compile(checkpointer=InMemorySaver(), interrupt_before=["send"])

    def reply(trace, is_approved):
        config = {"callbacks": [trace], "configurable": {"thread_id": trace.run_id}}
        state = graph.invoke(QUESTION, config)
        return (graph.invoke(None, config) if is_approved else state)["messages"][-1].content

    def around(has_own_trace, is_approved):
        with runglass.trace("Around") as run:
            with run.step("answer", kind="agent", input="Hello"):
                answer = reply(runglass.trace("Inside") if has_own_trace else run, is_approved)
            run.end(answer)
        return run.run_id

    reused = runglass.trace("Reused")
    reply(reused, True)
    in_node = side_by_side(inner=lambda state: graph.invoke(state, {"configurable": {"thread_id": "t-8"}}))

    def approve(state):
        graph.invoke(state, {"configurable": {"thread_id": "t-9"}})
        return graph.invoke(None, {"configurable": {"thread_id": "t-9"}})

    by_node = invoke(side_by_side(inner=approve))
    return {
        "approved": [reused.run_id, around(False, True), around(True, True), by_node],
        "waiting": [invoke(in_node), around(False, False), around(True, False)],
    }


def left_at_interrupt():
    graph = forecaster(interrupt).compile(name="f", checkpointer=InMemorySaver())
    plain, awaited = runglass.trace("Left"), runglass.trace("Left")
    for chunk in graph.stream(QUESTION, {"callbacks": [plain], "configurable": {"thread_id": "t-6"}}):
        if "__interrupt__" in chunk:
            break

    async def read():
        async for chunk in graph.astream(QUESTION, {"callbacks": [awaited], "configurable": {"thread_id": "t-7"}}):
            if "__interrupt__" in chunk:
                break

    asyncio.run(read())
    return [plain.run_id, awaited.run_id]


def in_block():
    with runglass.trace("Block") as trace:
        return invoke(side_by_side(ask=ask), trace, configurable={"thread_id": "t-8"}, metadata={"user_id": "u-8"})


def unprintable_error():
    class Unprintable(Exception):
        def __str__(self):
            raise TypeError

    def broken(_):
        raise Unprintable

    trace = runglass.trace("Fails")
    with suppress(Unprintable):
        invoke(side_by_side(broken=broken), trace)
    return trace.run_id


def cancelled():
    dropped, timed_out = runglass.trace("Dropped"), runglass.trace("Timed out")
    next(forecaster().compile().stream(QUESTION, {"callbacks": [dropped]}))

    async def linger(_):
        await asyncio.sleep(60)

    with suppress(TimeoutError):
        asyncio.run(asyncio.wait_for(side_by_side(slow=linger).ainvoke(QUESTION, {"callbacks": [timed_out]}), 0.3))
    return [dropped.run_id, timed_out.run_id]


def concurrent():
    graph, shared = side_by_side(ask=ask), runglass.trace("Batch")
    graph.batch([QUESTION] * 5, {"callbacks": [shared]})
    with ThreadPoolExecutor(10) as pool:
        return [shared.run_id, *pool.map(lambda _: invoke(graph), range(20))]


def nested_agent():
    children = []

    def delegate(_):
        children.append(invoke(forecaster().compile(name="forecaster")))

    return [invoke(side_by_side(delegate=delegate)), *children]


def chain():
    trace = runglass.trace("Chain")

    def prepare(city):
        with trace.step("look up city", kind="tool", input=city) as step:
            step.end({"city": city})
        return {"city": city}

    steps = prepare | ChatPromptTemplate([("user", "Weather in {city}?")]) | model
    return invoke(steps.with_config(run_name="ask"), trace, "Lisbon")


def fallen_back():
    chain = RunnableLambda(fail, name="first").with_fallbacks([model])
    traces = runglass.trace("Waited for"), runglass.trace("Awaited")
    chain.invoke("Lisbon", {"callbacks": [traces[0]]})
    asyncio.run(chain.ainvoke("Lisbon", {"callbacks": [traces[1]]}))
    return [trace.run_id for trace in traces]


def structured():
    class Forecast(BaseModel):
        degrees: int

    trace = runglass.trace("Structured")
    # The scripted model's reply does not fit.
    with suppress(Exception):
        model.bind(response_format=Forecast).invoke("Weather?", {"callbacks": [trace]})
    return trace.run_id


def without_bodies():
    client = Runglass(url=os.environ["TAPPED_URL"], bodies=False, stream=True)
    trace = client.trace("Secret title", user="secret-user", thread="secret-thread", bodies=True)
    return invoke(forecaster(lambda _: fail("secret fault")).compile(name="forecaster"), trace)


def named_inside():
    graph = forecaster().compile(checkpointer=InMemorySaver())
    whose = {"configurable": {"thread_id": uuid.UUID(int=7)}, "metadata": {"user_id": "inner"}}
    return invoke(RunnableLambda(lambda question: graph.invoke(question, whose)))


def uuid_thread():
    trace = runglass.trace("Forecast")
    graph = forecaster().compile(checkpointer=InMemorySaver())
    asyncio.run(graph.ainvoke(QUESTION, {"configurable": {"thread_id": uuid.UUID(int=8)}, "callbacks": [trace]}))
    return trace.run_id


def same_requests():
    graph = side_by_side(ask=ask)
    question = {"messages": [("user", "Same requests?")]}
    graph.invoke(question)
    return invoke(graph, given=question)


def work_in_child(parent_run, ids):
    with runglass.trace("In the child", parent_run=parent_run) as trace, trace.step("work"):
        ids.put(trace.run_id)


def forked():
    processes = multiprocessing.get_context("fork")
    ids = processes.SimpleQueue()
    with runglass.trace("Forks") as trace, trace.step("fork"):
        child = processes.Process(target=work_in_child, args=(trace.run_id, ids))
        child.start()
        child.join()
    return [trace.run_id, ids.get()]


def seen_while_running():
    """The step ends only once the site has shown it as begun."""
    with runglass.trace("Live") as trace, trace.step("wait"):
        address = f"{os.environ['RUNGLASS_URL']}/api/projects/default/runs/{trace.run_id}"
        request = urllib.request.Request(address, headers={"authorization": f"Bearer {os.environ['READER']}"})
        while True:
            with suppress(OSError), urllib.request.urlopen(request) as response:
                if (run := json.load(response))["steps"] == 1:
                    return run["status"]
            time.sleep(0.05)


def priced():
    class Replying(GenericFakeChatModel):
        def _get_ls_params(self, stop=None, **given):
            return {"ls_model_name": given["reply"]["asked"], "ls_provider": given["reply"].get("provider")}

    def ask_all(question):
        for reply in json.loads(os.environ["REPLIES"]):
            message = AIMessage("Yes", response_metadata=reply["about"])
            message.usage_metadata = reply["usage"]
            Replying(messages=iter([message])).invoke(question, reply=reply)

    return invoke(RunnableLambda(ask_all), given="Is it raining?")


def told_by_provider():
    own = {"input_tokens": 100, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 30}
    message = AIMessage(
        "Yes",
        response_metadata={"stopReason": "max_tokens", "usage": own},
        usage_metadata={"input_tokens": 100, "output_tokens": 5, "total_tokens": 105},
    )
    return invoke(GenericFakeChatModel(messages=iter([message])), given="Is it raining?")


def outcome_of(name):
    outcome = globals()[name]()
    # So that a busy site is not still taking this one's steps while the next one's child waits to exit.
    assert runglass.flush(30)
    return outcome


if __name__ == "__main__":
    print(json.dumps({name: outcome_of(name) for name in sys.argv[1:]}))
