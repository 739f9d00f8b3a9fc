import { workerData } from "node:worker_threads";
import { singleton } from "./singleton";

/** `writer` has the live runs and the background work, and `bulk` takes only large requests. */
export type ThreadRole = "writer" | "bulk";

/** Undefined on any other thread. */
export function threadRole(): ThreadRole | undefined {
  return (workerData as { role?: ThreadRole } | null)?.role;
}

interface TaskOptions {
  /** Its memory is handed over with the task. */
  body?: Uint8Array;
  /** The task takes long, although its arguments are small. */
  isHeavy?: boolean;
}

/** Has another thread do a task. */
export type Delegate = (task: string, args: unknown[], options?: TaskOptions) => Promise<unknown>;

/** Set on the thread that serves pages, which never writes a run itself. A command of the terminal has none. */
export const writerThreads = singleton<{ delegate?: Delegate }>("writer-threads", () => ({}));
