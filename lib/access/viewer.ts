export interface UserViewer {
  kind: "user";
  userId: string;
  email: string;
  admin: boolean;
  credential: { kind: "session" | "token"; id: string };
}

/** Someone at the command line. They hold the database, so nothing is hidden from them. */
export interface Operator {
  kind: "operator";
}

/** Who is asking. It carries no level: that is read from the database each time. */
export type Viewer = UserViewer | Operator;

export const OPERATOR: Operator = { kind: "operator" };

/** The same for two requests only if they have the same access. */
export function viewerKey(viewer: Viewer): string {
  return viewer.kind === "user" ? `${viewer.credential.kind}:${viewer.credential.id}` : viewer.kind;
}
