import { database, type Rows } from "../db/client";
import { query, sql } from "../db/sql";
import { sha256 } from "../evidence/hash";
import { Refusal } from "../errors/refusal";
import { changeAccess, requireAdmin } from "./change";
import { findProject } from "./projects";
import { newSecret } from "./secret";
import { findUser } from "./users";
import type { UserViewer, Viewer } from "./viewer";

const LAST_USE_PRECISION_MS = 60_000;

/** Writes to one project, and reads nothing. */
export interface IngestKey {
  id: string;
  project: string;
}

export async function createPersonalToken(actor: Viewer, address: string, name: string): Promise<string> {
  if (actor.kind !== "user" || actor.email !== address) requireAdmin(actor);
  const { secret, hash } = newSecret("rgp");
  await changeAccess(actor, { action: "token.create", subject: address, detail: name }, async (tx) => {
    await tx.token.create({ data: { kind: "personal", hash, name, userId: (await findUser(tx, address)).id } });
  });
  return secret;
}

export async function createIngestKey(actor: Viewer, project: string, name: string): Promise<string> {
  requireAdmin(actor);
  const { secret, hash } = newSecret("rgi");
  await changeAccess(actor, { action: "key.create", project, detail: name }, async (tx) => {
    await tx.token.create({ data: { kind: "ingest", hash, name, projectName: (await findProject(tx, project)).name } });
  });
  return secret;
}

type UsedToken = Pick<Rows.Token, "id" | "kind" | "userId" | "projectName" | "expiresAt" | "lastUsedAt">;

async function presentToken(hash: string, kind: Rows.TokenKind): Promise<UsedToken | null> {
  const db = await database();
  // Raw, since every ingest request comes through here.
  const [token] = await query<UsedToken>(
    db,
    sql`SELECT "id", "kind", "userId", "projectName", "expiresAt", "lastUsedAt" FROM "Token" WHERE "hash" = ${hash}`,
  );
  const now = new Date();
  if (token?.kind !== kind || (token.expiresAt !== null && token.expiresAt <= now)) return null;
  if (token.lastUsedAt === null || now.getTime() - token.lastUsedAt.getTime() > LAST_USE_PRECISION_MS) {
    // Reading must go on when the disk is full.
    await db.token.updateMany({ where: { id: token.id }, data: { lastUsedAt: now } }).catch(() => {});
  }
  return token;
}

export async function viewerOfToken(secret: string): Promise<UserViewer | null> {
  const token = await presentToken(sha256(secret), "personal");
  const user = token?.userId
    ? await (await database()).user.findUnique({ where: { id: token.userId, disabledAt: null } })
    : null;
  return (
    token &&
    user && {
      kind: "user",
      userId: user.id,
      email: user.email,
      admin: user.admin,
      credential: { kind: "token", id: token.id },
    }
  );
}

/** By its hash, for a credential that stands in for a key, as a Proviras agent id does. */
export async function liveIngestKey(hash: string): Promise<IngestKey | null> {
  const token = await presentToken(hash, "ingest");
  return token?.projectName ? { id: token.id, project: token.projectName } : null;
}

export async function requireIngestKey(secret: string | null): Promise<IngestKey> {
  const key = secret === null ? null : await liveIngestKey(sha256(secret));
  if (key !== null) return key;
  const cause = secret === null ? "No ingest key was sent" : "This is not a valid ingest key";
  throw new Refusal(
    401,
    "unauthenticated",
    `${cause}. Make one on the project's Connect page, or with: runglass token create --ingest PROJECT`,
  );
}
