"use client";

import { Lock, Trash2 } from "lucide-react";
import { useParams, usePathname } from "next/navigation";
import { useState, type ReactElement } from "react";
import { ReviewBar } from "../_run/review-bar";
import { useAccessChanges } from "../_ui/access-changes";
import { ButtonLink } from "../_ui/button";
import { EmptyState } from "../_ui/empty-state";
import NotFound from "../not-found";

/** The server says only that a page is missing. If it was open until a moment ago, the browser knows why. */
function Gone(): ReactElement {
  const { loss } = useAccessChanges();
  const path = usePathname();
  const isOneRun = "id" in useParams();
  const [lost] = useState(loss?.path === path ? loss.of : null);
  if (lost === null) return <NotFound />;

  const words =
    lost === "access"
      ? {
          icon: Lock,
          title: "You no longer have access to this page",
          children: "Your access ended, or the project was deleted. An admin can tell you more.",
        }
      : {
          icon: Trash2,
          title: isOneRun ? "This run has been deleted" : "A run on this page has been deleted",
          children: "An admin deleted it, or it grew older than its project keeps runs.",
        };
  return (
    <div role="alert" className="grid min-h-[80dvh] place-items-center">
      <EmptyState {...words} heading="h1" actions={<ButtonLink href="/">Go to runs</ButtonLink>} />
    </div>
  );
}

/** A run under review may go before its turn, and the review goes on. */
export default function PageGone(): ReactElement {
  const { project, id } = useParams<{ project?: string; id?: string }>();
  return (
    <>
      {project && id && <ReviewBar run={{ project, id }} />}
      <Gone />
    </>
  );
}
