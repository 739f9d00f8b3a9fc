import { isRefusal, Refusal } from "../errors/refusal";
import type { Fact } from "./fact";
import type { ScoreFact } from "./score";

export const MAX_STEPS_PER_REQUEST = 50_000;

/** A step that could not be read. The rest of its request is unaffected. */
export interface Rejection {
  phase: "rejected";
  code: string;
  message: string;
}

/** Steps are decoded as they are asked for, so that a large request never holds the event loop for long. */
export type Batch = Iterable<Fact | ScoreFact | Rejection>;

/** What came of a request. */
export interface Receipt {
  rejections: Rejection[];
  /** What the request's first fact was about, for protocols that answer with that. */
  runId?: string;
  stepId?: string;
}

export function checkStepCount(count: number): void {
  if (count <= MAX_STEPS_PER_REQUEST) return;
  const message = `A request may hold ${MAX_STEPS_PER_REQUEST.toLocaleString("en")} steps. Lower the client's batch size.`;
  throw new Refusal(413, "too_many_steps", message);
}

export function rejectionOf(error: unknown): Rejection {
  if (isRefusal(error)) return { phase: "rejected", code: error.code, message: error.message };
  return { phase: "rejected", code: "unreadable", message: "A step has a shape that Runglass could not read." };
}

export function* batchOf<Item, Read>(items: Iterable<Item>, read: (item: Item) => Read): Generator<Read | Rejection> {
  for (const item of items) {
    let result: Read | Rejection;
    try {
      result = read(item);
    } catch (error) {
      result = rejectionOf(error);
    }
    yield result;
  }
}
