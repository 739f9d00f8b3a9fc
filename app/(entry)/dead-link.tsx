import type { ReactElement, ReactNode } from "react";
import { ButtonLink } from "../_ui/button";

export function DeadLink({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <>
      <div>
        <h1 className="text-lg font-semibold">{title}</h1>
        <p className="mt-1 text-muted">{children}</p>
      </div>
      <ButtonLink href="/sign-in">Sign in</ButtonLink>
    </>
  );
}
