import type { Convention } from "./convention";
import { readGenAi } from "./gen-ai";

const LIBRARY = /^(?:@openlit\/instrumentation-|openlit\.instrumentation\.)(langchain|langgraph)$/;

/** OpenLIT follows the GenAI conventions, but for what it makes of LangChain's chains and retrievers and of a graph's nodes. */
export const readOpenLit: Convention = (span, library) => {
  const framework = LIBRARY.exec(library)?.[1];
  if (framework === undefined) return undefined;
  // Compiling a graph is mostly a trace by itself, which must not count as an agent's run.
  if (span.attributes.get("gen_ai.operation.name") === "create_agent") return { kind: "span", isChore: true };
  const reading = readGenAi(span, library);

  // With no documents it gives only their number.
  if (reading?.kind === "retriever" && span.attributes.get("gen_ai.retrieval.document_count") === 0)
    return { ...reading, output: { documents: [] } };
  if (reading?.kind !== "agent") return reading;

  // A chain's `runName` stands as the name of an agent or a workflow, and may be any text.
  if (framework === "langchain") return { ...reading, declared: false };
  // A node has the counts of the last message that it returned. The call has them too, and need not be below the node.
  return { ...reading, model: undefined, provider: undefined, usage: undefined };
};
