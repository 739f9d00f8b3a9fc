// Pure, so that an open page and a download judge a change of access alike.
import { reaches, type Level } from "../levels/level";

/** All that a viewer may see at one moment. */
export interface AccessSnapshot {
  /** Null for a link. */
  email: string | null;
  admin: boolean;
  /** `opened` names what they see beyond the level: opened labels, and runs by an approved request. */
  projects: { name: string; level: Level; deletions: number; opened?: string[] }[];
}

export const ACCESS_ENDS = [
  "session",
  "link_unknown",
  "link_expired",
  "link_revoked",
  "link_suspended",
  "link_needs_sign_in",
  "link_not_for_you",
] as const;

export type AccessEnd = (typeof ACCESS_ENDS)[number];

export type CurrentAccess = AccessSnapshot | { ended: AccessEnd };

/** Whether something that was read under `before` may be more than `now` allows. */
export function hasLostAccess(before: AccessSnapshot, now: AccessSnapshot): boolean {
  if (before.email !== now.email || (before.admin && !now.admin)) return true;
  const projects = new Map(now.projects.map((project) => [project.name, project]));
  return before.projects.some(({ name, level, opened = [] }) => {
    const held = projects.get(name);
    if (held === undefined || !reaches(held.level, level)) return true;
    return held.level !== "bodies" && opened.some((one) => !held.opened?.includes(one));
  });
}
