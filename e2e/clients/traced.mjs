// A program with the built tracer, which lives and dies in the way that its argument names.
import { setTimeout as sleep } from "node:timers/promises";
import { RunnableLambda } from "@langchain/core/runnables";
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { Runglass } from "../../sdk/dist/index.js";

const mode = process.argv[2];
const trace = new Runglass().trace(mode);
console.log(trace.runId);

function crash() {
  throw new RangeError("thrown in a timer");
}

const last = {
  throw: () => Promise.reject(new Error("gave up")),
  crash: () => (setTimeout(crash), sleep(600_000)),
  reject: () => (void Promise.reject(new TypeError("never awaited")), sleep(600_000)),
  exit: () => process.exit(3),
  hang: () => (trace.step("small-1", { kind: "model" }).text("Last words"), sleep(600_000)),
};

async function dropStream() {
  const endless = RunnableLambda.from(async function* () {
    for (;;) yield "word";
  });
  const dropped = new Runglass().trace("dropped");
  console.log(dropped.runId);
  for await (const word of await endless.stream("", { callbacks: [dropped] })) if (word) break;
}

if (mode === "drop") {
  await dropStream();
  setInterval(globalThis.gc, 100);
} else {
  const { count } = await new StateGraph(Annotation.Root({ count: Annotation() }))
    .addNode("add", (state) => ({ count: state.count + 1 }))
    .addNode("last", async () => (await last[mode]?.(), {}))
    .addEdge(START, "add")
    .addConditionalEdges("add", (state) => (state.count < 3 || mode === "spin" ? "add" : "last"))
    .addEdge("last", END)
    .compile()
    .invoke({ count: 0 }, { callbacks: [trace], recursionLimit: 100_000 });
  console.log(`counted ${count}`);
}
