"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { Button, ButtonLink } from "./_ui/button";
import { EmptyState } from "./_ui/empty-state";

export default function ErrorPage({ error }: { error: Error & { digest?: string } }): ReactElement {
  const actions = (
    <>
      <Button variant="primary" onClick={() => location.reload()}>
        Try again
      </Button>
      <ButtonLink href="/">Go to runs</ButtonLink>
    </>
  );
  return (
    <div className="grid min-h-[80dvh] place-items-center">
      <EmptyState icon={TriangleAlert} title="This page could not be shown" heading="h1" actions={actions}>
        Nothing was lost.{" "}
        {error.digest === undefined
          ? "If it happens again, the browser's console has the cause."
          : `If it happens again, an admin can find the cause in the server's log under ${error.digest}.`}
      </EmptyState>
    </div>
  );
}
