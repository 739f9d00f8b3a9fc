// The entry of a thread that writes runs. It has its own copy of every module, and so its own connection.
import { parentPort } from "node:worker_threads";
import { relayNotifications } from "../../db/notifications";
import { addUpRuns } from "../../index/totals/add-up-runs";
import { countSome } from "../../index/totals/counting";
import { shutdown } from "../../site/shutdown";
import { threadRole } from "../../site/writer-threads";
import { ingest, ingestEntries, ingestImport } from "../../store/ingest/ingest";
import { submit } from "../../store/writer/submit";
import { portableError, type FromWriter, type ToWriter } from "./messages";

const TASKS = { submit, ingest, ingestEntries, ingestImport, countSome, addUpRuns } as Record<string, unknown>;

function tell(message: FromWriter): void {
  parentPort?.postMessage(message);
}

async function answer(message: ToWriter): Promise<void> {
  if (message === "stop") return shutdown().abort();
  const { id, task, args } = message;
  try {
    tell({ id, result: await (TASKS[task] as (...args: unknown[]) => Promise<unknown>)(...args) });
  } catch (error) {
    tell({ id, failure: portableError(error) });
  }
}

relayNotifications((topics) => tell({ topics }));
parentPort?.on("message", answer);
if (threadRole() === "writer") (await import("./background")).startBackgroundWork();
