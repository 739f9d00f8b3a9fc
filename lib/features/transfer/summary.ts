import * as z from "zod";
import { Refusal } from "../../errors/refusal";
import type { FileRun } from "./files/outbox";
import { partNameOf } from "./protocol/part-name";
import type { Report } from "./sender/send-runs";

const PROBLEMS_TOLD = 3;

const partlyRead = z.literal(true).optional().describe("Only some of this log or export was left out.");

const addedRun = z.object({
  id: z.string(),
  evidence: z.enum(["open", "sealed", "broken"]).nullable().describe("Null for a run that was refused."),
  result: z.enum(["stored", "unchanged", "refused"]),
  detail: z.string().optional().describe("Why it was refused, or what is wrong with the copy that was sent."),
  partly_read: partlyRead,
});

export const addedRuns = z.object({
  runs: z.array(addedRun),
  files: z
    .array(z.object({ name: z.string(), reason: z.string(), partly_read: partlyRead }))
    .optional()
    .describe("The files of which some or all could not be read."),
});

export type AddedRun = z.infer<typeof addedRun>;
export type AddedRuns = z.infer<typeof addedRuns>;

/** The first few, and then how many more there are. */
export function firstProblems(problems: readonly string[]): string[] {
  const untold = problems.length - PROBLEMS_TOLD;
  return [...problems.slice(0, PROBLEMS_TOLD), ...(untold > 0 ? [`and ${untold} more`] : [])];
}

function runOf(id: string, parts: readonly Report[]): AddedRun {
  const [reason] = parts.flatMap((part) => (part.result === "refused" ? part.reason : []));
  if (reason !== undefined) return { id, evidence: null, result: "refused", detail: reason };

  const sent = parts.filter((part) => part.result !== "refused");
  const faults = new Set(
    sent.flatMap(({ problems, output_problems, leftOut }) => [
      ...[...problems, ...output_problems].map(({ code, message }) => message ?? code),
      ...leftOut,
    ]),
  );
  return {
    id,
    evidence: sent.some(({ evidence }) => evidence === "broken") ? "broken" : (sent.at(-1)?.evidence ?? null),
    result: sent.some(({ result }) => result === "stored") ? "stored" : "unchanged",
    detail: firstProblems([...faults]).join("; ") || undefined,
  };
}

function runOfFiles({ id, changed, sealed, refused, faults }: FileRun): AddedRun {
  if (refused !== undefined) return { id, evidence: null, result: "refused", detail: refused };
  const detail = faults.slice(0, PROBLEMS_TOLD).join(" ").replace(/\.$/, "") || undefined;
  const result = changed ? "stored" : "unchanged";
  return { id, evidence: sealed ? "sealed" : "open", result, detail, partly_read: faults.length > 0 || undefined };
}

/** One entry for each run, however many parts it has. */
export function transferSummaryOf(
  reports: readonly Report[],
  fileRuns: readonly FileRun[] = [],
  unread: NonNullable<AddedRuns["files"]> = [],
): AddedRuns {
  const parts = new Map<string, Report[]>();
  for (const report of reports) {
    const { id } = partNameOf(report.folder);
    parts.set(id, [...(parts.get(id) ?? []), report]);
  }
  const runs = [...Array.from(parts, ([id, ofRun]) => runOf(id, ofRun)), ...fileRuns.map(runOfFiles)];
  const files = unread.length === 0 ? undefined : unread;
  if (runs.every(({ result }) => result === "refused"))
    throw new Refusal(409, "runs_refused", `No run was stored. ${runs[0]?.detail}`, { runs, files });
  return { runs, files };
}
