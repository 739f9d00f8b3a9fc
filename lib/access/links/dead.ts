// Pure, so that a page which is open when its link dies says the same as one that is opened afterwards.
import type { LinkState } from "../standing";

export type DeadState = Exclude<LinkState, "live"> | "unknown";

const ASK_AGAIN = "Ask whoever shared it for a new one.";

export const DEAD_LINKS: Record<DeadState, { cause: string; remedy: string }> = {
  unknown: {
    cause: "This link is not valid",
    remedy: "Check that all of it was copied. If it was, its run or its creator's account has been deleted.",
  },
  expired: { cause: "This link has expired", remedy: ASK_AGAIN },
  revoked: { cause: "This link was revoked", remedy: ASK_AGAIN },
  suspended: {
    cause: "This link no longer works",
    remedy: "Whoever shared it has lost access, or links were turned off. Ask them about it.",
  },
};

/** A link that works, but not for this visitor. */
export const BARRED = {
  needs_sign_in: { cause: "Sign in to see this run", remedy: "This link is for people who have an account here." },
  not_for_you: {
    cause: "This link is for other people",
    remedy: "It opens only for the people whom it names. Ask whoever shared it for one of your own.",
  },
};
