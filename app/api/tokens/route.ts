import { listTokens, tokenList } from "@/lib/access/token-list";
import { createdToken, createPersonalToken, newToken } from "@/lib/access/tokens";
import { requireUser } from "@/lib/access/viewer";
import { route } from "@/lib/http/route";

export const GET = route({ response: tokenList }, async ({ viewer }) => ({ tokens: await listTokens(viewer, "own") }));

export const POST = route({ body: newToken, response: createdToken, status: 201 }, async ({ viewer, body }) => ({
  secret: await createPersonalToken(viewer, requireUser(viewer).email, body.name, body.expires_at),
}));
