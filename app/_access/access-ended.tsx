"use client";

import { Link2Off, Lock } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { BARRED, DEAD_LINKS } from "@/lib/access/links/dead";
import type { AccessEnd } from "@/lib/access/snapshot";
import { buttonClass } from "../_ui/button";
import { EmptyState } from "../_ui/empty-state";
import { Logo } from "../_ui/logo";
import { withQuery } from "../_ui/paths";
import { Frame } from "../_ui/shell/shell";

const WORDS: Record<AccessEnd, { cause: string; remedy: string }> = {
  session: {
    cause: "You have been signed out",
    remedy: "Your session ran out or was ended, or an admin disabled your account.",
  },
  link_needs_sign_in: BARRED.needs_sign_in,
  link_not_for_you: BARRED.not_for_you,
  link_unknown: DEAD_LINKS.unknown,
  link_expired: DEAD_LINKS.expired,
  link_revoked: DEAD_LINKS.revoked,
  link_suspended: DEAD_LINKS.suspended,
};

// A link that has worked was copied rightly.
const DELETED = { cause: "This link has been deleted", remedy: "Its run, or the account that shared it, was deleted." };

function SignInButton(): ReactElement {
  const callbackUrl = withQuery(usePathname(), Object.fromEntries(useSearchParams()));
  return (
    <a href={withQuery("/sign-in", { callbackUrl })} className={buttonClass({ variant: "primary" })}>
      Sign in
    </a>
  );
}

/** Takes the whole window. */
export function AccessEnded({ end, wasOpen }: { end: AccessEnd; wasOpen?: boolean }): ReactElement {
  const { cause, remedy } = wasOpen && end === "link_unknown" ? DELETED : WORDS[end];
  const signInHelps = end === "session" || end === "link_needs_sign_in";
  return (
    <Frame bar={<Logo />}>
      <div role={wasOpen ? "alert" : undefined}>
        <EmptyState
          icon={signInHelps ? Lock : Link2Off}
          title={cause}
          heading="h1"
          actions={signInHelps && <SignInButton />}
        >
          {remedy}
        </EmptyState>
      </div>
    </Frame>
  );
}
