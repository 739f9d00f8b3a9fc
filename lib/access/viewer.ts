import { Refusal } from "../errors/refusal";
import type { LinkView } from "./link-terms";

export interface UserViewer {
  kind: "user";
  userId: string;
  email: string;
  admin: boolean;
  credential: { kind: "session" | "token"; id: string };
}

/** Someone who holds a share link. They have a level on that one run, and in no project. */
export interface LinkViewer {
  kind: "link";
  linkId: string;
  project: string;
  runId: string;
  view: LinkView;
  /** Its creator has said that the run's graphs have no static breakpoints. */
  noBreakpoints: boolean;
  signedInOnly: boolean;
  /** Who they are, if they are signed in too. It adds nothing to what they see. */
  visitor: UserViewer | null;
}

/** Someone at the command line. They hold the database, so nothing is hidden from them. */
export interface Operator {
  kind: "operator";
}

/** Who is asking. It carries no level: that is read from the database each time. */
export type Viewer = UserViewer | LinkViewer | Operator;

export const OPERATOR: Operator = { kind: "operator" };

/** The same for two requests only if they have the same access. */
export function viewerKey(viewer: Viewer): string {
  if (viewer.kind === "operator") return viewer.kind;
  if (viewer.kind === "user") return `${viewer.credential.kind}:${viewer.credential.id}`;
  return `link:${viewer.linkId}:${viewer.signedInOnly && viewer.visitor ? viewerKey(viewer.visitor) : ""}`;
}

export function isAdmin(viewer: Viewer): boolean {
  return viewer.kind === "operator" || (viewer.kind === "user" && viewer.admin);
}

export function beyondLink(): Refusal {
  return new Refusal(
    404,
    "not_found",
    "A share link reads its own run and nothing else. Sign in, and leave out ?share=.",
  );
}

/** For what only a person with an account can do. */
export function requireUser(viewer: Viewer): UserViewer {
  if (viewer.kind === "user") return viewer;
  throw beyondLink();
}

/** For what a share link never shows. */
export function requireMember(viewer: Viewer): UserViewer | Operator {
  if (viewer.kind !== "link") return viewer;
  throw beyondLink();
}
