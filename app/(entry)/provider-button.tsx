"use client";

import type { ReactElement } from "react";
import { Button } from "../_ui/button";
import { useAction } from "../_ui/use-action";
import { attemptSignIn } from "./attempt";

interface ProviderButtonProps {
  name: string;
  next: string;
  /** No form for a password follows it. */
  alone?: boolean;
  /** The provider would otherwise send the same account straight back. */
  asksWho?: boolean;
}

export function ProviderButton({ name, next, alone, asksWho }: ProviderButtonProps): ReactElement {
  const start = useAction(() =>
    attemptSignIn("oidc", { callbackUrl: next }, asksWho ? { prompt: "login" } : undefined),
  );
  return (
    <>
      <Button variant={alone ? "primary" : "secondary"} busy={start.busy} onClick={start.run}>
        Continue with {name}
      </Button>
      {!alone && (
        <p className="flex items-center gap-3 text-xs text-faint before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
          or
        </p>
      )}
    </>
  );
}
