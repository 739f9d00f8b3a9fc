import { singleton } from "../../site/singleton";

/** Has another thread do a task. The memory of `body`, if given, is handed over with it. */
export type Delegate = (task: string, args: unknown[], body?: Uint8Array) => Promise<unknown>;

/** Set on the thread that serves pages, which never writes a run itself. A command of the terminal has none. */
export const writerThreads = singleton<{ delegate?: Delegate }>("writer-threads", () => ({}));
