// What an erased log says of itself, in forms that provevi accepts.
import type { EvidenceEvent } from "./event";
import { sha256 } from "./hash";

const EMPTY_FILE = sha256("");

function recordsOutput({ type, data }: EvidenceEvent): boolean {
  return type === "output_artifact_created" && typeof data.sha256 === "string";
}

const nameOf = ({ seq }: EvidenceEvent): string => `erased-${String(seq)}`;

/** An output's event must name a file and its hash, so an empty file stands in for one that was erased. */
export function withEmptyOutput(erased: EvidenceEvent, original: EvidenceEvent): EvidenceEvent {
  if (!recordsOutput(original)) return erased;
  const refs = [`runs/${erased.run_id}/output/${nameOf(erased)}`];
  return { ...erased, refs, data: { ...erased.data, sha256: EMPTY_FILE } };
}

/** The name of the empty file that an event of an erased log records, if it records one. */
export function emptyOutputOf(event: EvidenceEvent): string | null {
  return recordsOutput(event) ? nameOf(event) : null;
}
