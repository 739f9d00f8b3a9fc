// Where a deleted run's text may still be, in words for the one who deleted it.
import { existsSync } from "node:fs";
import { dialect } from "../../db/client";
import { expireSnapshots } from "../../db/snapshots";
import { sqliteFile } from "../../db/sqlite-file";
import { codeOf, messageOf } from "../../errors/refusal";
import { finishJob, JOB_UNFINISHED } from "../../store/jobs/runner";
import { scrubbing } from "../../store/jobs/scrub";

// A large database takes minutes, and a proxy would give the request up.
const PATIENCE_MS = 15_000;

const IN_BUCKET =
  "The bucket is out of reach, or RUNGLASS_S3_URL names one that lacks this site's objects. The server removes the runs' objects once that is put right.";

function inDatabase(scrubJob: string): Promise<string[]> {
  return finishJob(scrubbing, scrubJob, PATIENCE_MS).then(
    (scrubbed) => scrubbed?.left ?? [],
    (error: unknown) => (codeOf(error) === JOB_UNFINISHED ? [messageOf(error)] : Promise.reject(error)),
  );
}

export async function remainsAfter(scrubJob: string, areObjectsPending: boolean): Promise<string[]> {
  const snapshots = expireSnapshots().map(
    ({ file, keptUntil }) =>
      `${file}, the snapshot from before the upgrade, holds every run of that time until ${keptUntil.toISOString().slice(0, 10)}. You can remove it sooner.`,
  );
  const hasFormerFile = dialect() === "postgresql" && existsSync(sqliteFile());
  const formerFile = `${sqliteFile()} holds every run from before the move to PostgreSQL, until you remove it.`;
  return [
    ...(areObjectsPending ? [IN_BUCKET] : []),
    ...(await inDatabase(scrubJob)),
    ...snapshots,
    ...(hasFormerFile ? [formerFile] : []),
  ];
}
