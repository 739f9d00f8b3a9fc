// The two ways in that the site itself offers: a dropped archive, and the sample runs.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { levelsOf, levelToShow } from "../../access/levels";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { MAX_REQUEST_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { runIdOf } from "../../evidence/verify";
import { bundledPath } from "../../site/bundled";
import { findRuns } from "./folder/find-runs";
import { partNameOf } from "./protocol/part-name";
import { Receiver } from "./receiver/receiver";
import { sendRuns, type Report } from "./sender/send-runs";
import { withUnpackedRuns } from "./archive/unpack";

export const addedRuns = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      evidence: z.enum(["open", "sealed", "broken"]).nullable().describe("Null for a run that was refused."),
      result: z.enum(["stored", "unchanged", "refused"]),
      detail: z.string().optional().describe("Why it was refused."),
    }),
  ),
});

type AddedRuns = z.infer<typeof addedRuns>;

async function requireMayAdd(viewer: Viewer, project: string): Promise<void> {
  if (viewer.kind === "user" && viewer.admin) return void (await findProject(await database(), project));
  const own = (await levelsOf(viewer)).get(project);
  if (own === undefined) {
    throw new Refusal(
      404,
      "not_found",
      "There is no such project, or you have no access to it. Ask an admin for a level there.",
    );
  }
  levelToShow(own, "bodies");
}

/** One entry for each run: its last part, unless an earlier one was refused. */
function summaryOf(reports: readonly Report[]): AddedRuns {
  const runs = new Map<string, AddedRuns["runs"][number]>();
  for (const report of reports) {
    const { id } = partNameOf(report.folder);
    if (runs.get(id)?.result === "refused") continue;
    const { result } = report;
    runs.set(
      id,
      result === "refused"
        ? { id, evidence: null, result, detail: report.reason }
        : { id, evidence: report.evidence, result },
    );
  }
  const added = [...runs.values()];
  if (added.every(({ result }) => result === "refused"))
    throw new Refusal(409, "runs_refused", `No run was stored. ${added[0]?.detail}`);
  return { runs: added };
}

export async function addArchive(
  viewer: Viewer,
  project: string,
  name: string,
  readBytes: () => Promise<Uint8Array>,
): Promise<AddedRuns> {
  await requireMayAdd(viewer, project);
  const scratch = await mkdtemp(join(tmpdir(), "runglass-upload-"));
  try {
    const path = join(scratch, "archive");
    await writeFile(path, await readBytes());
    const archive = { path, name, maxUnpackedBytes: MAX_REQUEST_BYTES };
    return summaryOf(await withUnpackedRuns(archive, (dirs) => sendRuns(dirs, new Receiver(project), "import")));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export async function addSamples(viewer: Viewer, project: string): Promise<AddedRuns> {
  await requireMayAdd(viewer, project);
  const dirs = findRuns(bundledPath("samples"));
  // Unlike a real run, a sample that was deleted may be asked for again.
  await (await database()).tombstone.deleteMany({ where: { project, id: { in: dirs.map(runIdOf) } } });
  return summaryOf(await sendRuns(dirs, new Receiver(project, true), "import"));
}
