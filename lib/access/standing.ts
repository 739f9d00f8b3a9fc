// Pure, so that the pages explain a level by the same rule that enforces it.
import { higherOf, lowerOf, reaches, type Level } from "../levels/level";

export interface HeldGrant {
  /** Null for the person's own grant. */
  team: string | null;
  level: Level;
  expires_at: string | null;
}

/** A person's level in a project, and why. */
export interface Standing {
  level: Level | null;
  /** The grant that gives the most, if any has not ended. */
  grant: HeldGrant | null;
  /** What leaves the level below that grant. */
  lowered_by: "ceiling" | "disabled" | null;
}

export function hasExpired({ expires_at }: { expires_at: string | null }, now: Date): boolean {
  return expires_at !== null && new Date(expires_at) <= now;
}

/** Of two equal grants, the one that lasts longer is the one that matters. */
function givesMore(grant: HeldGrant, than: HeldGrant): boolean {
  if (grant.level !== than.level) return higherOf(grant.level, than.level) === grant.level;
  return than.expires_at !== null && (grant.expires_at === null || grant.expires_at > than.expires_at);
}

export function standingOf(
  grants: readonly HeldGrant[],
  ceiling: Level | null,
  disabled: boolean,
  now: Date,
): Standing {
  const grant = grants
    .filter((held) => !hasExpired(held, now))
    .reduce<HeldGrant | null>((best, held) => (best === null || givesMore(held, best) ? held : best), null);
  if (grant === null) return { level: null, grant, lowered_by: null };
  if (disabled) return { level: null, grant, lowered_by: "disabled" };
  const level = lowerOf(grant.level, ceiling);
  return { level, grant, lowered_by: level === grant.level ? null : "ceiling" };
}

export type LinkState = "live" | "revoked" | "expired" | "suspended";

interface LinkTerms {
  level: Level;
  view?: string;
  expiresAt: Date;
  revokedAt: Date | null;
  project: { linkCeiling: Level | null };
}

/** A suspended link opens again if its creator's level, or the project's allowance for links, comes back. */
export function linkStandingOf(
  link: LinkTerms,
  creatorLevel: Level | null,
  now: Date,
): { state: LinkState; level: Level | null } {
  if (link.revokedAt !== null) return { state: "revoked", level: null };
  if (link.expiresAt <= now) return { state: "expired", level: null };
  // The creator's level of today, or they could keep what they lost by way of their own link.
  const level = lowerOf(lowerOf(link.level, link.project.linkCeiling), creatorLevel);
  // A conversation is words alone, so there is nothing to lower it to.
  const needed = (link.view ?? "run") === "run" ? "names" : "bodies";
  return reaches(level, needed) ? { state: "live", level } : { state: "suspended", level: null };
}
