"use client";

import { signIn } from "next-auth/react";
import type { ReactElement } from "react";
import { Button } from "../../_ui/button";
import { useAction } from "../../_ui/use-action";

export function ProviderButton({ name, next, alone }: { name: string; next: string; alone: boolean }): ReactElement {
  const start = useAction(() => signIn("oidc", { callbackUrl: next }));
  return (
    <Button variant={alone ? "primary" : "secondary"} busy={start.busy} onClick={start.run}>
      Continue with {name}
    </Button>
  );
}
