// What LangChain's names, tags and metadata say about a step.
import type { StepKind, TraceOptions } from "../common/api";
import { fieldsOf, listOf, wordOf, type Fields } from "../common/fields";

const FRAMEWORK_KEY = /^(ls_|lc_|langgraph_|checkpoint_|__|(thread_id|parent_run|versions)$)/;
const FRAMEWORK_TAG = /^(graph:step:|seq:step:|map:key:|langsmith:)/;
const FRAMEWORK_NAME =
  /^(__start__|__end__|_write|_route|Channel(Read|Write)|Branch(<|$)|Runnable(Lambda|Sequence|Callable)$)/;

/** The arguments that all of LangChain's start callbacks have. */
export interface Start {
  id: string;
  parentId?: string;
  tags?: string[];
  metadata?: Fields;
}

export function nameOf(serialized: unknown, runName: string | undefined): string | undefined {
  const { name, id } = fieldsOf(serialized);
  return wordOf(runName) ?? wordOf(name) ?? wordOf(listOf(id).at(-1));
}

/** The framework's own steps, which only pass on the state that their neighbours show. */
export function isHidden({ tags }: Start): boolean {
  return tags?.includes("langsmith:hidden") ?? false;
}

export function chainKindOf(start: Start, name = ""): StepKind {
  return isHidden(start) || FRAMEWORK_NAME.test(name) ? "plumbing" : "chain";
}

/** One execution of a graph's node, as `outer:<task id>|inner:<task id>`. All that runs in the node inherits it. */
export function taskOf({ metadata = {} }: Start): string | undefined {
  return wordOf(metadata.langgraph_checkpoint_ns ?? metadata.checkpoint_ns);
}

export function nodeOf(start: Start): string | undefined {
  return taskOf(start)
    ?.replace(/:[^|]*/g, "")
    .replaceAll("|", ".");
}

export function roundOf({ metadata = {} }: Start, name: string | undefined): number | undefined {
  const { langgraph_node: node, langgraph_step: step } = metadata;
  return name === node && typeof step === "number" ? step : undefined;
}

/** The path of a task of the functional API holds its caller's, where that of a `Send` has a number. */
export function isFunctionalTask(start: Start, name: string | undefined): boolean {
  return roundOf(start, name) !== undefined && Array.isArray(listOf(start.metadata?.langgraph_path)[1]);
}

export function whoIn({ metadata = {} }: Start): Pick<TraceOptions, "thread" | "user"> {
  return {
    thread: wordOf(metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id),
    user: wordOf(metadata.user_id),
  };
}

/** What an invocation's own configuration says about its run. */
export function optionsIn(start: Start, name: string | undefined, serialized: unknown): TraceOptions {
  const { tags = [], metadata = {} } = start;
  const isGraph = listOf(fieldsOf(serialized).id).includes("langgraph") || metadata.ls_integration === "langgraph";
  return {
    agent: name,
    platform: isGraph ? "langgraph" : "langchain",
    ...whoIn(start),
    parentRun: wordOf(metadata.parent_run),
    tags: tags.filter((tag) => !FRAMEWORK_TAG.test(tag)),
    metadata: Object.fromEntries(Object.entries(metadata).filter(([key]) => !FRAMEWORK_KEY.test(key))),
  };
}
