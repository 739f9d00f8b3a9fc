import * as z from "zod";
import { database, type Prisma } from "../db/client";
import { storable } from "../db/sql";
import { Refusal } from "../errors/refusal";
import { changeAccess } from "./change";
import { mayUseTokens } from "./tokens";
import { isAdmin, requireUser, type Viewer } from "./viewer";

const listedToken = z.object({
  id: z.string(),
  kind: z.enum(["personal", "ingest"]),
  name: z.string(),
  owner: z.string().describe("A personal token's user, or an ingest key's project."),
  created_at: z.string(),
  expires_at: z.string().nullable(),
  expired: z.boolean(),
  stopped: z
    .enum(["disabled", "lapsed"])
    .nullable()
    .describe("Why its owner's tokens are refused for now. `lapsed`: they have not used single sign-on for too long."),
  last_used_at: z.string().nullable().describe("To the minute."),
});

export const tokenList = z.object({ tokens: z.array(listedToken) });

export type ListedToken = z.infer<typeof listedToken>;

function ownTokens(viewer: Viewer): Prisma.TokenWhereInput {
  return { kind: "personal", userId: requireUser(viewer).userId };
}

function managedBy(viewer: Viewer): Prisma.TokenWhereInput {
  return isAdmin(viewer) ? { kind: { in: ["personal", "ingest"] } } : ownTokens(viewer);
}

async function findTokens(where: Prisma.TokenWhereInput): Promise<ListedToken[]> {
  const db = await database();
  const tokens = await db.token.findMany({ where, include: { user: true }, orderBy: { createdAt: "desc" } });
  const owners = await db.user.findMany({
    where: { ...mayUseTokens(), tokens: { some: where } },
    select: { id: true },
  });
  const working = new Set(owners.map(({ id }) => id));
  return tokens.map((token) => ({
    id: token.id,
    kind: token.kind === "ingest" ? "ingest" : "personal",
    name: token.name,
    owner: token.user?.email ?? token.projectName ?? "",
    created_at: token.createdAt.toISOString(),
    expires_at: token.expiresAt?.toISOString() ?? null,
    expired: token.expiresAt !== null && token.expiresAt <= new Date(),
    stopped: token.user === null || working.has(token.user.id) ? null : token.user.disabledAt ? "disabled" : "lapsed",
    last_used_at: token.lastUsedAt?.toISOString() ?? null,
  }));
}

/** `managed` is what the viewer may revoke: for an admin, every personal token and ingest key. */
export function listTokens(viewer: Viewer, which: "own" | "managed"): Promise<ListedToken[]> {
  return findTokens(which === "own" ? ownTokens(viewer) : managedBy(viewer));
}

export async function revokeToken(viewer: Viewer, id: string): Promise<void> {
  const [token] = await findTokens({ id: storable(id), ...managedBy(viewer) });
  if (token === undefined)
    throw new Refusal(404, "not_found", "There is no such token, or it is someone else's. Check its id.");
  const act =
    token.kind === "ingest"
      ? { action: "key.revoke", project: token.owner }
      : { action: "token.revoke", subject: token.owner };
  await changeAccess(viewer, { ...act, detail: token.name }, (tx) => tx.token.deleteMany({ where: { id } }));
}
