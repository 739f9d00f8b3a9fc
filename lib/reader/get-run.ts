import type { Viewer } from "../access/viewer";
import { database } from "../db/client";
import { reaches, type Level } from "../levels/level";
import { labelsOpenTo } from "../levels/open-labels";
import { listFilesOfParts, OUTPUT } from "../store/log/files";
import type { RunName } from "../evidence/run-id";
import { readOutcome } from "./exchanges";
import { metadataKeyOf } from "./filter/table";
import { openLabelsOf } from "./label-levels";
import type { RunDetail } from "./run-view";
import { openRun, type OpenedRun } from "./open-run";
import { problemsIn } from "../evidence/problem";
import { shownProblems } from "./problems";

async function outputsOf({ row }: OpenedRun): Promise<NonNullable<RunDetail["outputs"]>> {
  return listFilesOfParts(await database(), { runKey: row.key, first: 1, last: row.parts }, OUTPUT);
}

async function openMetadataOf({ row, level }: OpenedRun): Promise<[string, string][]> {
  const opened = labelsOpenTo(await openLabelsOf(row.project), level).filter((name) => name.startsWith("metadata."));
  if (opened.length === 0) return [];
  const labels = await (await database()).label.findMany({ where: { runKey: row.key, kind: "metadata" } });
  return labels.flatMap(({ value }) => {
    const key = metadataKeyOf(value);
    return opened.includes(`metadata.${key}`) ? [[key, value.slice(key.length + 1)]] : [];
  });
}

export async function getRun(viewer: Viewer, name: RunName, asked?: Level): Promise<RunDetail> {
  const run = await openRun(viewer, name, asked);
  const metadata = viewer.kind === "link" || run.level === "bodies" ? [] : await openMetadataOf(run);
  return { ...(await detailOf(run)), ...(metadata.length > 0 && { open_metadata: Object.fromEntries(metadata) }) };
}

export async function detailOf(run: OpenedRun): Promise<RunDetail> {
  const { parts, level } = run;
  const outcome = reaches(level, "bodies") ? await readOutcome(run) : null;
  // The next run of its thread may have settled what its own row leaves in doubt.
  const { unreported = [], ...view } = run.view;
  const doubts = unreported.filter((doubt) => doubt !== "pause" || !outcome?.paused);
  return {
    ...view,
    ...(doubts.length > 0 && { unreported: doubts }),
    problems: parts.flatMap((part) => shownProblems(problemsIn(part.problems), part.number, level)),
    output_problems: parts.flatMap((part) => shownProblems(problemsIn(part.outputProblems), part.number, level)),
    seals: parts.flatMap(({ number, sealedAt, keyId }) =>
      sealedAt && keyId ? [{ part: number, sealed_at: sealedAt, key_id: keyId }] : [],
    ),
    ...(outcome && { ...outcome, outputs: await outputsOf(run) }),
  };
}
