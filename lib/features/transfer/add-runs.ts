// The two ways in that the site itself offers: a dropped file, and the sample runs.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { levelsOf, levelToShow } from "../../access/levels";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { MAX_REQUEST_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { runIdOf } from "../../evidence/verify";
import { bundledPath } from "../../site/bundled";
import { findRunFolders, noRunIn } from "./folder/find-runs";
import { Receiver } from "./receiver/receiver";
import { sendRuns } from "./sender/send-runs";
import { transferSummaryOf, type AddedRuns } from "./summary";
import { isArchiveName } from "../../sources/files/layout";
import { withUnpacked } from "./archive/unpack";
import { sendFiles } from "./files/send-files";
import { survey } from "./files/survey";
import { localFileDestination } from "./receiver/store-import";

// Few enough for a file system, whatever the script.
const MAX_NAME_LENGTH = 80;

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

/** Stores the run folders, and the logs and exports in `folder`, which holds what was uploaded as `name`. */
async function addContents(project: string, name: string, dirs: string[], folder: string): Promise<AddedRuns> {
  const { known, unknown } = await survey(folder, dirs, MAX_REQUEST_BYTES);
  const reports = await sendRuns(dirs, new Receiver(project), "import");
  const { runs, faults, leftOut } = await sendFiles(known, localFileDestination(project));
  const files = [
    ...unknown.map(({ path, reason }) => ({ name: relative(folder, path), reason })),
    ...[...faults, ...leftOut].map(({ path, reason }) => ({
      name: relative(folder, path),
      reason,
      partly_read: true as const,
    })),
  ];
  if (reports.length + runs.length > 0) return transferSummaryOf(reports, runs, files);

  const [first] = files;
  if (first === undefined) throw noRunIn(name);
  throw new Refusal(
    400,
    "not_a_run",
    `${name} holds no run. ${first.name === name ? "" : `${first.name}: `}${first.reason}`,
    { files },
  );
}

/** An archive, or one log or export. */
export async function addUpload(
  viewer: Viewer,
  project: string,
  name: string,
  readBytes: () => Promise<Uint8Array>,
): Promise<AddedRuns> {
  await requireMayAdd(viewer, project);
  const scratch = await mkdtemp(join(tmpdir(), "runglass-upload-"));
  try {
    // A log is known by its file's name.
    const path = join(scratch, name.replace(/[/\\\0]|^\.|^$/g, "_").slice(-MAX_NAME_LENGTH));
    await writeFile(path, await readBytes());
    if (!isArchiveName(name)) return await addContents(project, name, [], scratch);
    const archive = { path, name, maxUnpackedBytes: MAX_REQUEST_BYTES };
    return await withUnpacked(archive, (dirs, folder) => addContents(project, name, dirs, folder));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export async function addSamples(viewer: Viewer, project: string): Promise<AddedRuns> {
  await requireMayAdd(viewer, project);
  const dirs = findRunFolders(bundledPath("samples"));
  // Unlike a real run, a sample that was deleted may be asked for again.
  await (await database()).tombstone.deleteMany({ where: { project, id: { in: dirs.map(runIdOf) } } });
  return transferSummaryOf(await sendRuns(dirs, new Receiver(project, true), "import"));
}
