"""Prints the median time of a graph of 200 steps, in ms: untraced, with our tracer, and with LangSmith's."""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from itertools import count

from langchain_core.messages import AIMessage
from langchain_core.tracers.langchain import LangChainTracer
from langgraph.graph import END, START, MessagesState, StateGraph
from langsmith import Client

from runglass import Runglass

STEPS = 200
ROUNDS = 5
TEXT = "The agent thinks about the next thing to do. " * 5
IS_GROWING = sys.argv[1] == "growing"

runglass = Runglass(stream=True)
langsmith = Client(api_url=f"{os.environ['RUNGLASS_URL']}/langsmith", api_key=os.environ["RUNGLASS_KEY"])


def graph_ms(callbacks: list[object]) -> float:
    messages, turns = count(), count(1)
    graph = StateGraph(MessagesState)
    graph.add_node("think", lambda _: {"messages": [AIMessage(TEXT, id=f"m{next(messages) if IS_GROWING else ''}")]})
    graph.add_edge(START, "think").add_conditional_edges("think", lambda _: "think" if next(turns) < STEPS else END)
    start = time.perf_counter()
    graph.compile().invoke({"messages": ["Go"]}, {"callbacks": callbacks, "recursion_limit": STEPS + 1})
    elapsed = time.perf_counter() - start
    langsmith.flush()
    assert runglass.flush(120)
    return elapsed * 1000


TRACERS: list[Callable[[], list[object]]] = [
    list,
    lambda: [runglass.trace("Benchmark")],
    lambda: [LangChainTracer(client=langsmith)],
]
# The first round warms up.
rounds = [[graph_ms(callbacks()) for callbacks in TRACERS] for _ in range(ROUNDS + 1)][1:]
print(json.dumps([statistics.median(times) for times in zip(*rounds, strict=True)]))
