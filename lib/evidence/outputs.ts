import { byCodePoint, canonicalJson } from "../json/canonical";
import { toDouble } from "../json/value";
import type { EvidenceEvent } from "./event";
import { oddProblems, type OddEntry } from "./odd-entry";
import type { Problem } from "./problem";

const UNREADABLE_LOG = new Set(["events-missing", "events-unreadable", "not-event"]);

/** What a run's `output/` holds. */
export interface OutputFiles {
  /** Each path's SHA-256, or null for a link or anything else that cannot be hashed. */
  hashes: ReadonlyMap<string, string | null>;
  odd?: readonly OddEntry[];
}

function outputNameOf(event: EvidenceEvent): string | null {
  const marker = `/${event.run_id}/output/`;
  const [ref, ...others] = event.refs.filter((candidate) => candidate.includes(marker));
  if (ref === undefined || others.length > 0) return null;
  const name = ref.slice(ref.indexOf(marker) + marker.length);
  return name === "" || name.startsWith("/") || name.split("/").includes("..") ? null : name;
}

/** The name of the output that a problem reports as missing or changed, if it is of that kind. */
export function alteredOutputOf({ code, message }: Problem): string | null {
  if (code !== "output-missing" && code !== "output-changed") return null;
  return /^output ([^]*) (?:is missing|was changed)$/.exec(message)?.[1] ?? null;
}

/** Compares a run's output files with what its events record. Its problems stop no replay. */
export class OutputChecker {
  private readonly problems: Problem[] = [];
  private readonly recorded = new Map<string, string>();

  addEvent(event: EvidenceEvent): void {
    if (event.type !== "output_artifact_created") return;

    const hash = event.data.sha256;
    if (typeof hash !== "string") return this.report(event, "output-no-hash", "has no sha256");
    const name = outputNameOf(event);
    if (name === null) return this.report(event, "output-no-name", "names no one output of the run");
    if (this.recorded.has(name)) {
      this.problems.push({ code: "output-twice", message: `output ${name} is recorded more than once` });
    }
    this.recorded.set(name, hash);
  }

  /** `logProblems` are verify's: where the events could not all be read, that is the only problem. */
  finish({ hashes, odd }: OutputFiles, logProblems: readonly Problem[]): Problem[] {
    const unreadable = logProblems.find(({ code }) => UNREADABLE_LOG.has(code));
    if (unreadable !== undefined) return [unreadable];

    const unrecorded = [...hashes.keys()]
      .filter((name) => !this.recorded.has(name))
      .sort(byCodePoint)
      .map((name) => ({ code: "output-unrecorded", message: `output ${name} is not in the evidence` }));
    const altered = [...this.recorded.keys()]
      .filter((name) => hashes.get(name) !== this.recorded.get(name))
      .sort(byCodePoint)
      .map((name) =>
        hashes.has(name)
          ? { code: "output-changed", message: `output ${name} was changed` }
          : { code: "output-missing", message: `output ${name} is missing` },
      );
    return [...this.problems, ...unrecorded, ...oddProblems("output", odd), ...altered];
  }

  private report({ seq }: EvidenceEvent, code: string, what: string): void {
    this.problems.push({ code, line: toDouble(seq), message: `line ${canonicalJson(seq)}: the output event ${what}` });
  }
}
