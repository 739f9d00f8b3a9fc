import { getServerSession } from "next-auth";
import { viewerOfSession } from "../access/sessions";
import { viewerOfToken } from "../access/tokens";
import type { UserViewer, Viewer } from "../access/viewer";
import { Refusal } from "../errors/refusal";
import { authOptions } from "./auth-options";

export function bearerOf(request: Request): string | null {
  return /^Bearer\s+(\S+)\s*$/i.exec(request.headers.get("authorization") ?? "")?.[1] ?? null;
}

/** Who the current request's cookie signs in, if anyone. */
export async function signedInViewer(): Promise<UserViewer | null> {
  const session = await getServerSession(await authOptions());
  return session !== null && "id" in session && typeof session.id === "string" ? viewerOfSession(session.id) : null;
}

export async function viewerOfRequest(request: Request): Promise<Viewer> {
  const token = bearerOf(request);
  const viewer = token === null ? await signedInViewer() : await viewerOfToken(token);
  if (viewer !== null) return viewer;
  const cause = token === null ? "You are not signed in" : "This is not a valid personal token";
  throw new Refusal(
    401,
    "unauthenticated",
    `${cause}. Sign in, or send a personal token as "Authorization: Bearer …".`,
  );
}
