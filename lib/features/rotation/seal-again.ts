import type { KeyObject } from "node:crypto";
import { database, transaction, type Rows } from "../../db/client";
import { sha256 } from "../../evidence/hash";
import { partId } from "../../evidence/run-id";
import { logTime } from "../../outline/log-time";
import { signSeal } from "../../site/seal";
import { unpack } from "../../db/pack";

const PARTS_AT_ONCE = 100;

type Sealed = Rows.Part & { run: Pick<Rows.Run, "project" | "id"> };

/**
 * For a site that lost its key before it kept the public half. Nothing can check those seals any more, so every such
 * run would read as broken. The new seals bear today's date, and vouch only for what is stored today.
 */
export async function sealAgain(lostKeyId: string, signingKey: KeyObject, keyId: string): Promise<number> {
  const db = await database();
  const sealedAt = logTime(Date.now());
  let count = 0;
  for (let from: number | undefined = 0; from !== undefined;) {
    const parts: Sealed[] = await db.part.findMany({
      where: { runKey: { gte: from }, keyId: lostKeyId, manifest: { not: null } },
      include: { run: { select: { project: true, id: true } } },
      orderBy: { runKey: "asc" },
      take: PARTS_AT_ONCE,
    });
    await transaction(async (tx) => {
      for (const { runKey, number, manifest, run } of parts) {
        const manifest_sha256 = sha256(unpack(manifest as Uint8Array));
        const statement = { project: run.project, run_id: partId(run.id, number), manifest_sha256 };
        const signature = signSeal({ ...statement, sealed_at: sealedAt, key_id: keyId }, signingKey);
        await tx.part.updateMany({ where: { runKey, number }, data: { keyId, sealedAt, signature } });
      }
    });
    count += parts.length;
    from = parts.at(-1)?.runKey;
  }
  return count;
}
