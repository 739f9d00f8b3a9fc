import { isSound, type Report } from "../features/transfer/sender/send-runs";
import { firstProblems } from "../features/transfer/summary";
import { tell } from "./output";
import { remediesFor } from "./remedies";

const PROGRESS_EVERY_MS = 1000;

function stateOf(report: Report): string {
  if (report.result === "refused") return `not stored. ${report.reason}`;
  const stored = report.result === "stored" ? "stored" : "already stored";
  if (isSound(report)) return `${stored}, and verifies`;

  const problems = [...report.problems, ...report.output_problems];
  const all = [
    ...new Set(
      problems.map(({ code, line, message }) => message ?? (line === undefined ? code : `${code} at line ${line}`)),
    ),
  ];
  const told =
    [...firstProblems(all), ...report.leftOut].join("; ") || "the stored copy has problems that this folder has not";
  if (report.evidence === "open") {
    return `${stored} as an open run, and does not verify yet: ${told}. If it is still being written or copied, send it again afterwards.`;
  }
  // An ingest key reads nothing, so a site answers a push with codes alone.
  const hint = problems.some(({ message }) => message === undefined) ? ['"runglass verify" puts these in words.'] : [];
  return [`${stored}, but does not verify: ${told}.`, ...hint, ...remediesFor(problems)].join(" ");
}

export function describeReport(report: Report): string {
  return `${report.folder}: ${stateOf(report)}`;
}

/** Tells how the sending of `total` folders goes: a line for each, and now and then one for a long run. */
export function progressOf(total: number): {
  onReport(report: Report): void;
  onProgress(folder: string, share: number): void;
} {
  let done = 0;
  let toldAt = Date.now();
  return {
    onReport(report) {
      toldAt = Date.now();
      tell(`[${++done}/${total}] ${describeReport(report)}`);
    },
    onProgress(folder, share) {
      if (Date.now() - toldAt < PROGRESS_EVERY_MS) return;
      toldAt = Date.now();
      tell(`${folder}: ${Math.floor(share * 100)}% of its events`);
    },
  };
}
