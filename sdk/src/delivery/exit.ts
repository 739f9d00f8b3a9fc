import { Worker } from "node:worker_threads";
import { guarded } from "../common/warn";
import type { Courier } from "./courier";
import type { Exit } from "./outbox";
import { headersFor, ingestUrl } from "./post";

const EXIT_WAIT_MS = 2000;
// A program's own handler may write a log before it exits. One that lives longer has got over the error.
const UNCAUGHT_BLAME_MS = 5000;

interface LastRequests {
  headers: Record<string, string>;
  requests: { url: string; body: string }[];
}

// Text and not a file, so that it survives the program's bundler.
const LAST_SENDER = `
const { runs, done } = require("node:worker_threads").workerData;
const send = async ({ headers, requests }) => {
  for (const { url, body } of requests) {
    if (!(await fetch(url, { method: "POST", headers, body, redirect: "error" })).ok) return;
  }
};
Promise.allSettled(runs.map(send)).then(() => {
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});`;

function lastRequestsOf(courier: Courier): LastRequests[] {
  return courier.unsent().map((outbox) => {
    const requests: LastRequests["requests"] = [];
    for (let skip = 0; skip < outbox.length;) {
      const { path, body, count } = outbox.batch(skip);
      requests.push({ url: ingestUrl(courier.destination, path), body });
      skip += count;
    }
    return { headers: headersFor(courier.destination), requests };
  });
}

/** After `process.exit` or an uncaught error this thread does no more I/O, so another sends while it waits. */
function sendLast(couriers: Courier[], exit: Exit): void {
  for (const courier of couriers) for (const outbox of courier.open) outbox.onExit?.(exit);
  const runs = couriers.flatMap(lastRequestsOf);
  if (runs.length === 0) return;
  const done = new Int32Array(new SharedArrayBuffer(4));
  new Worker(LAST_SENDER, { eval: true, execArgv: [], env: {}, workerData: { runs, done } }).unref();
  Atomics.wait(done, 0, 0, EXIT_WAIT_MS);
}

/** A process that has no more to do waits for as long as the site keeps taking entries. */
async function drain(courier: Courier): Promise<boolean> {
  for (let before = Infinity; courier.bytes < before;) {
    before = courier.bytes;
    if (await courier.flush(EXIT_WAIT_MS)) return true;
  }
  return false;
}

export function watchExit(all: () => Courier[]): void {
  const givenUp = new Set<Courier>();
  const hopeful = (): Courier[] => all().filter((courier) => !givenUp.has(courier));

  process.on("beforeExit", () => {
    for (const courier of hopeful()) {
      if (courier.bytes > 0) void drain(courier).then((isDelivered) => isDelivered || givenUp.add(courier));
    }
  });
  // A monitor, since a listener for `uncaughtException` itself would keep the program from dying.
  let last: { error: unknown; at: number } | undefined;
  process.on("uncaughtExceptionMonitor", (error) => (last = { error, at: performance.now() }));
  process.on("exit", (code) => {
    const uncaught = last && performance.now() - last.at < UNCAUGHT_BLAME_MS ? last : undefined;
    guarded(() => sendLast(hopeful(), { code, uncaught }));
  });
}
