// The agents of the Proviras protocol.
import * as z from "zod";
import { changeAccess, requireAdmin } from "../../access/change";
import { newSecret } from "../../access/secret";
import { liveIngestKey, type IngestKey } from "../../access/tokens";
import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { asString, type JsonObject } from "../../json/value";
import { maskJson } from "../../masking/json";
import { wordOf } from "../../sources/fields";
import { UNNAMED_AGENT, type Sender } from "../../sources/proviras/session";

export const agentName = z
  .string()
  .trim()
  .regex(
    /^[\w.-]{1,100}$/,
    "must be 1 to 100 letters, digits, dots, hyphens or underscores, so that every level can show it",
  );

/** An id from another server is not ours to trust, so it counts only together with the key that brought it. */
function foreignHash(key: IngestKey, agentId: string): string {
  return sha256(`${key.id} ${agentId}`);
}

async function findAgent(key: IngestKey, agentId: string): Promise<Rows.Agent | null> {
  return (await database()).agent.findFirst({
    where: { hash: { in: [sha256(agentId), foreignHash(key, agentId)] }, token: { projectName: key.project } },
  });
}

/** Gives the id that the client then sends in place of a key. */
export async function registerAgent(key: IngestKey, fields: Readonly<JsonObject>): Promise<string> {
  const { secret, hash } = newSecret("rga");
  const parentId = asString(fields.parentAgentId);
  const platform = wordOf(maskJson(fields.platform));
  await (
    await database()
  ).agent.create({
    data: {
      hash,
      issued: true,
      tokenId: key.id,
      name: storable(wordOf(maskJson(fields.name)) ?? UNNAMED_AGENT),
      platform: platform && storable(platform),
      parentId: parentId && (await findAgent(key, parentId))?.id,
    },
  });
  return secret;
}

/** An unknown id is a 404, on which the SDK forgets the id and registers again. */
export async function keyOfAgent(agentId: string | null): Promise<IngestKey> {
  if (!agentId) {
    const message = "A Proviras request had no agent id, since registration failed. Put an ingest key in the base URL.";
    throw new Refusal(401, "unregistered_agent", message);
  }
  const [token] = await (
    await database()
  ).$queryRaw<Pick<Rows.Token, "hash">[]>`
    SELECT "Token"."hash" FROM "Agent" JOIN "Token" ON "Token"."id" = "Agent"."tokenId"
    WHERE "Agent"."hash" = ${sha256(agentId)} AND "issued"`;
  const key = token && (await liveIngestKey(token.hash));
  if (key) return key;
  const remedy = "Put an ingest key in the base URL, or delete ~/.proviras/config.json so that it registers again.";
  throw new Refusal(
    404,
    "unknown_agent",
    `This Proviras agent id is not from this site, or its key is gone. ${remedy}`,
  );
}

/** Takes in an agent that arrives with an id from elsewhere, so that it can be renamed like any other. */
export async function senderOf(key: IngestKey, agentId: string | null): Promise<Sender> {
  if (!agentId) return { name: UNNAMED_AGENT, platform: null, parentName: null };
  const db = await database();
  const hash = foreignHash(key, agentId);
  const create = { hash, issued: false, tokenId: key.id, name: UNNAMED_AGENT };
  const agent =
    (await findAgent(key, agentId)) ?? (await db.agent.upsert({ where: { hash }, create, update: { hash } }));
  const parent = agent.parentId === null ? null : await db.agent.findUnique({ where: { id: agent.parentId } });
  return { name: agent.name, platform: agent.platform, parentName: parent?.name ?? null };
}

/** The name goes on the agent's later runs. Earlier ones are evidence, and keep theirs. */
export async function renameAgent(actor: Viewer, project: string, id: string, name: string): Promise<void> {
  requireAdmin(actor);
  await changeAccess(actor, { action: "agent.rename", project, detail: name }, async (tx) => {
    const where = { id: storable(id), token: { projectName: storable(project) } };
    const { count } = await tx.agent.updateMany({ where, data: { name } });
    if (count === 0)
      throw new Refusal(404, "no_such_agent", "This project has no such agent. Its key may have been revoked.");
  });
}
