import { isNumber, type Json, type JsonObject } from "../json/value";
import type { Context } from "./fact";
import { clipUnits, isEmpty, labelTextOf, listOf, wordOf } from "./fields";

const MAX_KEY_LENGTH = 200;
const MAX_ENTRIES = 64;
const FRAMEWORK_KEY = /^(ls_|langgraph_|LANGSMITH_|LANGCHAIN_|checkpoint_|__|(usage_metadata|versions)$)/;
const FRAMEWORK_TAG = /^(graph:step:|seq:step:|map:key:|langsmith:)/;

/** The application's own plain entries, for the run's header. The whole of the metadata stays in the payload. */
function ownEntriesOf(metadata: Readonly<JsonObject>): JsonObject {
  const entries = Object.entries(metadata).flatMap(([key, value]): [string, Json][] => {
    const plain = typeof value === "boolean" || isNumber(value) ? value : wordOf(value);
    return plain === undefined || FRAMEWORK_KEY.test(key) ? [] : [[clipUnits(key, MAX_KEY_LENGTH), plain]];
  });
  return Object.fromEntries(entries.slice(0, MAX_ENTRIES));
}

export function tagsOf(tags: Json | undefined): string[] | undefined {
  const own = listOf(tags)
    .flatMap((tag) => wordOf(tag) ?? [])
    .filter((tag) => !FRAMEWORK_TAG.test(tag));
  return own.length === 0 ? undefined : own;
}

function firstIn(metadata: Readonly<JsonObject>, ...keys: string[]): string | undefined {
  return labelTextOf(keys.map((key) => metadata[key]).find(labelTextOf));
}

export function whoIn(metadata: Readonly<JsonObject>): Pick<Context, "thread_id" | "user"> {
  return {
    thread_id: firstIn(
      metadata,
      "thread_id",
      "threadId",
      "session_id",
      "sessionId",
      "conversation_id",
      "conversationId",
    ),
    user: firstIn(metadata, "user_id", "userId", "user"),
  };
}

/** Reads the keys that applications commonly choose for free-form metadata. */
export function contextOf(metadata: Readonly<JsonObject>): Context {
  const own = ownEntriesOf(metadata);
  return {
    ...whoIn(metadata),
    environment: firstIn(metadata, "environment", "env"),
    release: firstIn(metadata, "release", "revision_id", "version"),
    tags: tagsOf(metadata.tags),
    metadata: isEmpty(own) ? undefined : own,
  };
}

/** `parent_run` shows at `names`, so only what is shaped like a run's id is taken for one. */
export function parentRunOf(value: Json | undefined): string | undefined {
  return typeof value === "string" && /^(?!\.)[\w.-]{1,128}$/.test(value) ? value : undefined;
}
