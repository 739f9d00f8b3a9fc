import * as z from "zod";
import { database, type Prisma, type Rows } from "../db/client";
import { query, sql } from "../db/sql";
import { sha256 } from "../evidence/hash";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import { DAY_MS } from "../site/durations";
import { changeAccess, requireAdmin } from "./change";
import { label } from "./names";
import { findProject } from "./projects";
import { endDate, isStale, newSecret } from "./secret";
import { findUser } from "./users";
import type { UserViewer, Viewer } from "./viewer";

export const TOKEN_LAPSE_DAYS = 30;

/** Writes to one project, and reads nothing. */
export interface IngestKey {
  id: string;
  project: string;
  hasSentRun: boolean;
}

export const newToken = z.strictObject({ name: label, expires_at: endDate.nullish() });

export const createdToken = z.object({ secret: z.string().describe("It is not shown again.") });

function described(name: string, expiresAt: Date | null): string {
  return expiresAt === null ? name : `${name}, until ${expiresAt.toISOString()}`;
}

export async function createPersonalToken(
  actor: Viewer,
  address: string,
  given: string,
  expiresAt: Date | null = null,
): Promise<string> {
  // A token that could make another would outlive its own end date and its revocation.
  const isOwner = actor.kind === "user" && actor.email === address && actor.credential.kind === "session";
  if (!isOwner && actor.kind !== "operator")
    throw new Refusal(403, "sign_in_needed", "A token cannot make a token. Sign in, and make it on the account page.");
  const name = validate(label, given, "the token's name");
  const { secret, hash } = newSecret("rgp");
  await changeAccess<string>(
    actor,
    (subject) => ({ action: "token.create", subject, detail: described(name, expiresAt) }),
    async (tx) => {
      const user = await findUser(tx, address);
      await tx.token.create({ data: { kind: "personal", hash, name, expiresAt, userId: user.id } });
      return user.email;
    },
  );
  return secret;
}

export async function createIngestKey(
  actor: Viewer,
  project: string,
  given: string,
  expiresAt: Date | null = null,
): Promise<string> {
  requireAdmin(actor);
  const name = validate(label, given, "the key's name");
  const { secret, hash } = newSecret("rgi");
  await changeAccess(actor, { action: "key.create", project, detail: described(name, expiresAt) }, async (tx) => {
    const { name: projectName } = await findProject(tx, project);
    await tx.token.create({ data: { kind: "ingest", hash, name, expiresAt, projectName } });
  });
  return secret;
}

type UsedToken = Pick<Rows.Token, "id" | "kind" | "userId" | "projectName" | "expiresAt" | "lastUsedAt" | "firstRunId">;

async function presentToken(hash: string, kind: Rows.TokenKind): Promise<UsedToken | null> {
  const db = await database();
  // Raw, since every ingest request comes through here.
  const [token] = await query<UsedToken>(
    db,
    sql`SELECT "id", "kind", "userId", "projectName", "expiresAt", "lastUsedAt", "firstRunId" FROM "Token" WHERE "hash" = ${hash}`,
  );
  const now = new Date();
  if (token?.kind !== kind || (token.expiresAt !== null && token.expiresAt <= now)) return null;
  if (isStale(token.lastUsedAt)) {
    // Reading must go on when the disk is full.
    await db.token.updateMany({ where: { id: token.id }, data: { lastUsedAt: now } }).catch(() => {});
  }
  return token;
}

/** Someone whom the identity provider has removed can no longer sign in, which is all that Runglass hears of it. */
export function mayUseTokens(): Prisma.UserWhereInput {
  const lapsedAt = new Date(Date.now() - TOKEN_LAPSE_DAYS * DAY_MS);
  return { disabledAt: null, OR: [{ usesProvider: false }, { signedInAt: { gt: lapsedAt } }] };
}

export async function viewerOfToken(secret: string): Promise<UserViewer | null> {
  const token = await presentToken(sha256(secret), "personal");
  const user = token?.userId
    ? await (await database()).user.findFirst({ where: { id: token.userId, ...mayUseTokens() } })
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
  return token?.projectName
    ? { id: token.id, project: token.projectName, hasSentRun: token.firstRunId !== null }
    : null;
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
