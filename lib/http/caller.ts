import { decode } from "next-auth/jwt";
import { cookies } from "next/headers";
import { viewerOfLink } from "../access/links/open";
import { viewerOfSession } from "../access/sessions";
import { TOKEN_LAPSE_DAYS, viewerOfToken } from "../access/tokens";
import { beyondLink, type LinkViewer, type UserViewer, type Viewer } from "../access/viewer";
import { siteSecrets } from "../db/site-secrets";
import { Refusal } from "../errors/refusal";
import { runNotFound } from "../reader/open-run";
import { settings } from "../site/settings";
import { bearerOf } from "./bearer";
import type { FullContract } from "./route-for";
import { runParams } from "./run-params";
import { isSameOrigin, requireSameOrigin } from "./same-origin";

/** Who the current request's cookie signs in, if anyone. The cookie only names a session, which the database may have ended. */
export async function signedInViewer(request?: Request): Promise<UserViewer | null> {
  if (request?.headers.has("cookie") === false) return null;
  const prefix = settings().url.startsWith("https:") ? "__Secure-" : "";
  const token = (await cookies()).get(`${prefix}next-auth.session-token`)?.value;
  if (!token) return null;
  const claims = await decode({ token, secret: (await siteSecrets()).secret }).catch(() => null);
  return claims?.sub ? viewerOfSession(claims.sub) : null;
}

function isRead({ method }: Request): boolean {
  return method === "GET" || method === "HEAD";
}

/** A link is stopped here from reaching any run but its own, and any route whose contract does not name links. */
function confine(viewer: LinkViewer, { callers }: FullContract, params: unknown): LinkViewer {
  const run = runParams.safeParse(params).data;
  if (run === undefined || !callers.includes(viewer.view === "run" ? "link" : "conversation")) throw beyondLink();
  if (run.project !== viewer.project || run.id !== viewer.runId) throw runNotFound();
  return viewer;
}

export async function viewerOfRequest(request: Request, contract: FullContract, params: unknown): Promise<Viewer> {
  const token = bearerOf(request);
  const user = token === null ? await signedInViewer(request) : await viewerOfToken(token);
  // The link wins, so that a member who opens one sees just what it gives.
  const share = new URL(request.url).searchParams.get("share");
  // A browser adds the cookie to a read that a page on another port or subdomain makes.
  const isCrossing = token === null && request.headers.has("origin") && !isSameOrigin(request.headers);
  if (share) return confine(await viewerOfLink(share, isCrossing ? null : user), contract, params);

  if (user === null) {
    const cause =
      token === null
        ? "You are not signed in"
        : `This is not a valid personal token, or its owner uses single sign-on and has not signed in for ${TOKEN_LAPSE_DAYS} days`;
    throw new Refusal(
      401,
      "unauthenticated",
      `${cause}. Sign in, or send a personal token as "Authorization: Bearer …".`,
    );
  }
  if (token === null && !isRead(request)) requireSameOrigin(request);
  return user;
}
