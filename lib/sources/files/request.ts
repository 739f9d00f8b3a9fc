// What a reader of files sends to a site.
import * as z from "zod";
import { MAX_JSON_DEPTH } from "../../errors/limits";
import { validate } from "../../errors/validate";
import { runId } from "../../evidence/run-id";
import { withDeepValuesAsText } from "../../json/deep-values";
import { parseJson } from "../../json/parse";
import { isObject, type Json, type JsonObject } from "../../json/value";
import { CLIENT_NAMES } from "../../levels/client-names";
import { TOKEN_KEYS } from "../../outline/tokens";
import { MAX_STEPS_PER_REQUEST } from "../batch";
import type { Amendment, Context, SourceStep } from "../fact";
import { malformed } from "../fields";
import { newScore } from "../score";
import { FILE_SOURCES, type FileSource } from "../source";
import { SCORE_SUMMARIES, type Item } from "./item";

// A step's bodies stand inside the request, its items, the item and the step.
const ENVELOPE_DEPTH = 4;

const word = z.string().max(1000);
const count = z.int().min(0);
const amount = z.number().min(0);
const object = z.custom<JsonObject>(isObject, "must be an object");
const json = z.custom<Json>();
const flag = z.boolean();

/** A field that a schema lacks is dropped in silence, so the compiler asks for each. */
type EveryField<Fact> = Record<keyof Fact, z.ZodType>;

const context = z.object({
  title: word,
  thread_id: word,
  user: word,
  environment: word,
  release: word,
  surface: word,
  platform: word,
  tags: z.array(word),
  metadata: object,
} satisfies EveryField<Context>);

const details = z.object({
  name: word,
  agent: word,
  model: word,
  provider: word,
  tool: word,
  serviceTier: word,
  responseId: word,
  finishReason: word,
  errorType: word,
  service: word,
  subject: word,
  client: z.enum(CLIENT_NAMES),
  parentId: runId,
  parentRun: runId,
  startedAt: count,
  endedAt: count,
  round: z.number(),
  declared: flag,
  deferred: flag,
  truncated: flag,
  wasAccepted: flag,
  omitsCache: flag,
  sumsCalls: flag,
  streamed: flag,
  outputIsError: flag,
  hidesFailure: flag,
  fatal: flag,
  mayBeAside: flag,
  mayBeStopped: flag,
  relays: flag,
  isChore: flag,
  isTask: flag,
  usage: z.partialRecord(z.enum(["input", "output", ...TOKEN_KEYS.map(([name]) => name)]), count),
  cost: amount,
  firstTokenMs: z.number(),
  error: z.string(),
  input: json,
  output: json,
  question: json,
  files: z.object({ read: z.array(z.string()), changed: z.array(z.string()) }).partial(),
  rest: object,
  context: context.partial(),
} satisfies EveryField<Omit<SourceStep, "id" | "kind" | "isRoot">>);

const step = details.partial().extend({
  id: runId,
  kind: z.enum(["agent", "chain", "model", "tool", "retriever", "embedding", "span", "plumbing"]),
  isRoot: z.union([z.boolean(), z.literal("unknown")]),
});

const amended = z.object({
  time: count,
  payload: object,
  relays: z.literal(true),
  failure: z.object({ error: z.string(), errorType: word.optional() }),
  service: word,
} satisfies EveryField<Omit<Amendment, "phase" | "runId" | "stepId">>);

const item = z.discriminatedUnion("phase", [
  z.object({ phase: z.enum(["start", "end"]), runId, step, isProvisional: z.boolean().optional() }),
  z.object({
    ...newScore.shape,
    phase: z.literal("score"),
    runId,
    id: word,
    summary: z.enum(SCORE_SUMMARIES).optional(),
  }),
  z.object({ ...amended.partial().shape, phase: z.literal("amendment"), runId, stepId: runId }),
  z.object({ phase: z.literal("settle"), runId }),
]);

const request = z.object({
  source: z.enum(FILE_SOURCES),
  items: z.array(z.looseObject({ runId })).max(MAX_STEPS_PER_REQUEST),
});

export const storedRun = z.object({
  id: z.string(),
  changed: z.boolean().describe("Whether the request held a new step or score for the run."),
  sealed: z.boolean(),
  refused: z.string().optional().describe("Why nothing of the run was stored."),
  faults: z.array(z.string()).describe("Why single steps or scores were left out."),
});

export const importReply = z.object({ runs: z.array(storedRun.extend({ url: z.string() })) });

export type StoredRun = z.infer<typeof storedRun>;
export type ImportReply = z.infer<typeof importReply>;

export interface RunItems {
  items: Item[];
  faults: string[];
}

function faultOf(what: string, { issues: [issue] }: z.ZodError): string {
  return `A ${what} was left out (${issue?.path.at(-1)?.toString()}: ${issue?.message}).`;
}

/** The items of each run. One that is out of shape is left out, with a fault, so that the others are stored. */
export function parseImport(text: string): { source: FileSource; runs: Map<string, RunItems> } {
  let body: Json;
  try {
    body = parseJson(withDeepValuesAsText(text, ENVELOPE_DEPTH), MAX_JSON_DEPTH + ENVELOPE_DEPTH);
  } catch {
    throw malformed("The request's body is not JSON. Send files with runglass push.");
  }
  const { source, items } = validate(request, body, "the request's body");
  const runs = new Map<string, RunItems>();
  for (const given of items) {
    const run = runs.get(given.runId) ?? { items: [], faults: [] };
    runs.set(given.runId, run);
    const { data, error } = item.safeParse(given);
    if (data !== undefined) run.items.push(data);
    else run.faults.push(faultOf(given.phase === "score" ? "score" : "step", error));
  }
  return { source, runs };
}
