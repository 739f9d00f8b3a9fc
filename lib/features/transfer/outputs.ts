import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { outputFaultOf } from "../../evidence/output-fault";
import { problemsIn } from "../../evidence/problem";
import type { RunName } from "../../evidence/run-id";
import { openRun } from "../../reader/open-run";
import { listStoredFiles, OUTPUT, readFileBlocks } from "../../store/log/files";
import { fileFor } from "./archive/link-downloads";

const FAULTS = {
  changed: "differs from the file that the run recorded",
  unrecorded: "is not among the files that the run recorded",
  unchecked: "cannot be checked, since the run does not verify",
};

/** An output file, if it is the one that the run's events record, or if `unverified` asks for it is. */
export async function readOutput(
  viewer: Viewer,
  run: RunName,
  { part, name, unverified }: { part: number; name: string; unverified: boolean },
): Promise<AsyncIterable<Uint8Array>> {
  const { row, parts } = await openRun(viewer, run, "bodies", "export");
  const db = await database();
  const key = { runKey: row.key, part };
  const stored = parts.find(({ number }) => number === part);
  if (stored === undefined || !(await listStoredFiles(db, key, OUTPUT)).some((file) => file.name === name))
    throw new Refusal(404, "not_found", "This run has no such output. The run lists its outputs, each with its part.");

  const fault = stored.evidence === "sealed" ? outputFaultOf(name, problemsIn(stored.outputProblems)) : "unchecked";
  if (fault === null || unverified) return fileFor(viewer, OUTPUT + name, () => readFileBlocks(db, key, OUTPUT + name));
  const message = `This output ${FAULTS[fault]}. Import an intact copy of the run, or add ?unverified=1 to take the file as it is.`;
  throw new Refusal(409, "output_not_verified", message);
}
