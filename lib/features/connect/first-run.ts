// Which run a key sent first, so that the Connect page announces the run of the key that it made and no other.
import type { IngestKey } from "../../access/tokens";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import { sha256 } from "../../evidence/hash";

export async function noteFirstRun({ id, project, hasSentRun }: IngestKey, runId: string | undefined): Promise<void> {
  if (hasSentRun || runId === undefined) return;
  const db = await database();
  // The run is stored whatever becomes of this, and the key's next request tries again.
  try {
    if ((await db.run.count({ where: { project, id: runId } })) > 0)
      await db.token.updateMany({ where: { id, firstRunId: null }, data: { firstRunId: runId } });
  } catch {}
}

export async function firstRunOf(project: string, keyId: string): Promise<string | null> {
  const key = await (await database()).token.findFirst({ where: { id: storable(keyId), projectName: project } });
  return key?.firstRunId ?? null;
}

export async function idOfKey(secret: string): Promise<string> {
  return (await (await database()).token.findUniqueOrThrow({ where: { hash: sha256(secret) } })).id;
}
