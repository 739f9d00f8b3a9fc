import { basename, join, resolve } from "node:path";
import { messageOf } from "../errors/refusal";
import type { Closing } from "./check-manifest";
import type { EvidenceEvent } from "./event";
import { fileBytes, fileHash, fileLines, isMissing, listFiles } from "./files";
import { OutputChecker, type OutputFiles } from "./outputs";
import type { Problem } from "./problem";
import { respeltOutputsOf } from "./respelt";
import { Verifier, type PayloadFile } from "./verifier";

export type { Closing } from "./check-manifest";
export { Verifier, type PayloadFile } from "./verifier";

export interface Verdict {
  ok: boolean;
  problems: Problem[];
  output_problems: Problem[];
}

/** A run's id is the name of its folder. */
export function runIdOf(runDir: string): string {
  return basename(resolve(runDir));
}

function closingOf(runDir: string): Closing {
  const manifest = fileBytes(join(runDir, "evidence", "manifest.json"));
  const { entries, odd } = listFiles(join(runDir, "evidence", "payloads"));
  return {
    manifest: manifest instanceof Error ? "unreadable" : manifest,
    present: entries.map(({ path }) => path),
    odd,
  };
}

function outputFilesOf(runDir: string, names: ReadonlyMap<string, string>): OutputFiles {
  const { entries, odd } = listFiles(join(runDir, "output"));
  const hashes = new Map<string, string | null>();
  for (const { path, isFile } of entries) {
    const file = isFile ? fileHash(join(runDir, "output", path)) : "missing";
    hashes.set(names.get(path) ?? path, file === "missing" || file instanceof Error ? null : file.sha256);
  }
  return { hashes, odd };
}

/** The problems of a run folder's evidence, or none. `onEvent` sees each event on the way. */
export async function verify(runDir: string, onEvent?: (event: EvidenceEvent) => void): Promise<Problem[]> {
  const eventsPath = join(runDir, "evidence", "events.jsonl");
  const payloadsDir = join(runDir, "evidence", "payloads");
  const readPayload = (name: string): PayloadFile => fileHash(`${payloadsDir}/${name}`);
  const verifier = new Verifier(runIdOf(runDir), eventsPath);
  try {
    for await (const lines of fileLines(eventsPath)) {
      for (const line of lines) {
        const event = verifier.addLine(line, readPayload);
        if (event !== null) onEvent?.(event);
      }
    }
  } catch (error) {
    if (isMissing(error)) return [{ code: "events-missing", message: `${eventsPath} is missing` }];
    return [{ code: "events-unreadable", message: `cannot read ${eventsPath}: ${messageOf(error)}` }];
  }
  return verifier.finish(closingOf(runDir));
}

async function verifyAs(runDir: string, names: ReadonlyMap<string, string>): Promise<Verdict> {
  const outputs = new OutputChecker();
  const problems = await verify(runDir, (event) => outputs.addEvent(event));
  const outputProblems = outputs.finish(outputFilesOf(runDir, names), problems);
  return { ok: problems.length + outputProblems.length === 0, problems, output_problems: outputProblems };
}

/** Verify and the outputs check, in one pass over the events. */
export function verifyWithOutputs(runDir: string): Promise<Verdict> {
  return verifyAs(runDir, new Map());
}

/** The same for a copy, whose outputs may have their accents spelt another way. */
export async function verifyCopy(runDir: string): Promise<Verdict> {
  const verdict = await verifyWithOutputs(runDir);
  const names = respeltOutputsOf(verdict.output_problems);
  return names.size === 0 ? verdict : verifyAs(runDir, names);
}
