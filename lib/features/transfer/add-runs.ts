// The two ways in that the site itself offers: a dropped archive, and the sample runs.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { levelsOf, levelToShow } from "../../access/levels";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { MAX_REQUEST_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { runIdOf } from "../../evidence/verify";
import { bundledPath } from "../../site/bundled";
import { findRuns } from "./folder/find-runs";
import { Receiver } from "./receiver/receiver";
import { sendRuns } from "./sender/send-runs";
import { summaryOf, type AddedRuns } from "./summary";
import { withUnpackedRuns } from "./archive/unpack";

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
