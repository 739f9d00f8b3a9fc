// What a run says of itself when it begins.
import { createHmac } from "node:crypto";
import { ID_PATTERN } from "../../../lib/evidence/id";
import type { TraceOptions } from "../common/api";
import { clip, unlessEmpty, wordOf, type Fields } from "../common/fields";
import { warn } from "../common/warn";
import { encode } from "./encode";

const SURFACES = ["api", "chat", "code", "cowork"];
const MAX_WORD_LENGTH = 1000;
const MAX_CONTEXT_LENGTH = 64 * 1024;

function word(value: unknown): string | undefined {
  const text = wordOf(value);
  return text && clip(text, MAX_WORD_LENGTH);
}

function surfaceOf(surface = "api"): string {
  if (SURFACES.includes(surface)) return surface;
  warn("surface", `The surface "${surface}" is not one of ${SURFACES.join(", ")}. It is recorded as api.`);
  return "api";
}

function parentRunOf(id: string | undefined): string | undefined {
  if (!id || ID_PATTERN.test(id)) return id || undefined;
  warn("parent", "The parent run is left out, since it is not a run's id. Give the parent's `runId`.");
  return undefined;
}

export type Who = Pick<TraceOptions, "thread" | "user">;

/** Without bodies, a hash still links the runs of a thread. */
export function whoOf({ thread, user }: Who, { bodies }: TraceOptions, key: string): Fields {
  const threadId = word(thread);
  if (bodies !== false) return { thread_id: threadId, user: word(user) };
  return { thread_id: threadId && createHmac("sha256", key).update(threadId).digest("hex") };
}

/** `options` are the program's own, which outrank those `found` in the invocation. */
export function contextOf(title: string | undefined, options: TraceOptions, found: TraceOptions, key: string): Fields {
  const { agent, platform, surface, thread, user, environment, release, parentRun } = { ...found, ...options };
  const who = whoOf({ thread, user }, options, key);
  const limits = { limit: MAX_CONTEXT_LENGTH, scrub: true };
  const tags = unlessEmpty([...new Set([...(options.tags ?? []), ...(found.tags ?? [])])]);
  const metadata = unlessEmpty({ ...found.metadata, ...options.metadata });
  const told =
    options.bodies === false
      ? who
      : {
          title: word(title),
          ...who,
          environment: word(environment),
          release: word(release),
          tags: tags && encode(tags, limits),
          metadata: metadata && encode(metadata, limits),
        };
  return {
    agent: word(agent),
    parent_run: parentRunOf(parentRun ?? process.env.RUNGLASS_PARENT_RUN?.trim()),
    runglass: {
      surface: surfaceOf(surface),
      platform: word(platform),
      // An invocation's name may be content, so the site shows less of one that stands for the agent.
      declared: (options.agent !== undefined && platform !== undefined) || undefined,
      ...told,
    },
  };
}
