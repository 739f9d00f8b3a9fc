import * as z from "zod";
import { Refusal } from "../../errors/refusal";
import { partNameOf } from "./protocol/part-name";
import type { Report } from "./sender/send-runs";

const PROBLEMS_TOLD = 3;

const addedRun = z.object({
  id: z.string(),
  evidence: z.enum(["open", "sealed", "broken"]).nullable().describe("Null for a run that was refused."),
  result: z.enum(["stored", "unchanged", "refused"]),
  detail: z.string().optional().describe("Why it was refused, or what is wrong with the copy that was sent."),
});

export const addedRuns = z.object({ runs: z.array(addedRun) });

export type AddedRun = z.infer<typeof addedRun>;
export type AddedRuns = z.infer<typeof addedRuns>;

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
  const untold = faults.size - PROBLEMS_TOLD;
  const told = [...[...faults].slice(0, PROBLEMS_TOLD), ...(untold > 0 ? [`and ${untold} more`] : [])];
  return {
    id,
    evidence: sent.some(({ evidence }) => evidence === "broken") ? "broken" : (sent.at(-1)?.evidence ?? null),
    result: sent.some(({ result }) => result === "stored") ? "stored" : "unchanged",
    detail: told.join("; ") || undefined,
  };
}

/** One entry for each run, however many parts it has. */
export function summaryOf(reports: readonly Report[]): AddedRuns {
  const parts = new Map<string, Report[]>();
  for (const report of reports) {
    const { id } = partNameOf(report.folder);
    parts.set(id, [...(parts.get(id) ?? []), report]);
  }
  const runs = [...parts].map(([id, ofRun]) => runOf(id, ofRun));
  if (runs.every(({ result }) => result === "refused"))
    throw new Refusal(409, "runs_refused", `No run was stored. ${runs[0]?.detail}`, { runs });
  return { runs };
}
