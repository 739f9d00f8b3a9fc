// Test files take turns in one process, since loading the code and warming it up costs more than most of them do.
import type { Worker } from "node:worker_threads";
import { vi } from "vitest";
import type { Db } from "@/lib/db/client";
import type { Env } from "./command";

/** All that a site keeps in memory is in a `singleton`. The slots of those that hold something open: */
interface Slots {
  "runglass.shutdown"?: AbortController;
  "runglass.database"?: { made?: Promise<Db> };
  "runglass.reader-thread"?: { thread: Worker | null };
}

function slots(): [name: string, key: symbol][] {
  return Object.getOwnPropertySymbols(globalThis).flatMap((key) =>
    key.description?.startsWith("runglass.") ? [[key.description, key]] : [],
  );
}

/** Ends the site that this process had, if any, and puts back the clock. The next one reads its settings from `env`. */
export async function forgetSite(env: Env) {
  const held: Slots = Object.fromEntries(slots().map(([name, key]) => [name, Reflect.get(globalThis, key)]));
  held["runglass.shutdown"]?.abort();
  await held["runglass.reader-thread"]?.thread?.terminate();
  await held["runglass.database"]?.made?.then((db) => db.$disconnect());

  vi.useRealTimers().unstubAllEnvs();
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  for (const [, key] of slots()) Reflect.deleteProperty(globalThis, key);
}
