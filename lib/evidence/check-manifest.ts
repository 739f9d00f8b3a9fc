import { byCodePoint, canonicalJson } from "../json/canonical";
import { asArray, isNumber, isObject, toDouble, type Json } from "../json/value";
import { oddProblems, type OddEntry } from "./odd-entry";
import { jsonOfBytes } from "./payload";
import type { Problem } from "./problem";

/** What a log's folder holds beside its lines. */
export interface Closing {
  manifest: Uint8Array | "missing" | "unreadable";
  /** The paths under `payloads/`, each once. Those that begin with a dot are passed over. */
  present: Iterable<string>;
  odd?: readonly OddEntry[];
}

interface LogEnd {
  runId: string | null;
  lines: number;
  last: string | null;
}

/** A value as provevi's messages print it. */
export function printed(value: Json | undefined): string {
  if (value === undefined || value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "string" ? value : canonicalJson(value);
}

function isTrueInPython(value: Json | undefined): boolean {
  if (isNumber(value)) return toDouble(value) !== 0;
  if (typeof value === "object" && value !== null) return Object.keys(value).length > 0;
  return Boolean(value);
}

function* payloadListProblems(payloads: Json, paths: Iterable<string>): Generator<Problem> {
  if (!Array.isArray(payloads)) {
    yield { code: "manifest-payloads", message: "the manifest's payloads is not a list" };
    return;
  }
  const missing = new Set(payloads.map(printed));
  const unlisted: string[] = [];
  for (const path of paths) if (!path.startsWith(".") && !missing.delete(path)) unlisted.push(path);
  for (const name of unlisted.sort(byCodePoint)) {
    yield { code: "payload-unlisted", message: `payload ${name} is not in the manifest` };
  }
  for (const name of [...missing].sort(byCodePoint)) {
    yield { code: "payload-listed-missing", message: `payload ${name} is in the manifest, and missing` };
  }
}

export function* manifestProblems(log: LogEnd, closing: Closing): Generator<Problem> {
  if (closing.manifest === "unreadable") {
    return yield { code: "manifest-unreadable", message: "manifest.json cannot be read" };
  }
  if (closing.manifest === "missing") {
    return yield { code: "manifest-missing", message: "manifest.json is missing; the run did not close" };
  }
  const manifest = jsonOfBytes(closing.manifest);
  if (manifest === undefined) return yield { code: "manifest-not-json", message: "manifest.json is not JSON" };
  if (!isObject(manifest)) return yield { code: "manifest-not-object", message: "manifest.json is not a JSON object" };

  const { last = null, events, run_id: runId = null, complete, problems, payloads } = manifest;
  if (last !== log.last) yield { code: "manifest-last", message: "the manifest does not end where the events end" };
  if (!isNumber(events) || toDouble(events) !== log.lines) {
    const message = `the manifest counts ${printed(events)} events, and there are ${log.lines}`;
    yield { code: "manifest-count", message };
  }
  if (runId !== log.runId) {
    yield { code: "manifest-run", message: `the manifest is of run ${printed(runId)}, not ${printed(log.runId)}` };
  }
  if (!isTrueInPython(complete)) {
    yield { code: "incomplete", message: `the recorder lost events: ${asArray(problems).map(printed).join("; ")}` };
  }
  yield* oddProblems("payloads", closing.odd);
  if (payloads !== undefined) yield* payloadListProblems(payloads, closing.present);
}
