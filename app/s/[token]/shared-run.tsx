"use client";

import { Link2Off } from "lucide-react";
import type { ReactElement } from "react";
import { RunExplorer } from "@/app/_run/run-explorer";
import { api, ApiError } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Skeleton } from "@/app/_ui/page-header";
import { runApiPath, withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { RunDetail } from "@/lib/reader/run-view";

interface SharedRunProps {
  project: string;
  id: string;
  token: string;
  step: string | null;
}

function inVisitorsWords(error: unknown): never {
  throw error instanceof ApiError && error.status === 404
    ? new Error("It has been deleted since it was shared.")
    : error;
}

/** The browser fetches the run, so the page itself holds none of it for a chat program to preview. */
export function SharedRun({ project, id, token, step }: SharedRunProps): ReactElement {
  const path = withQuery(runApiPath({ project, id }), { share: token });
  const { value, error, retry } = useLoaded(path, (signal) =>
    api<RunDetail>("GET", path, undefined, signal).catch(inVisitorsWords),
  );
  if (error) {
    return (
      <EmptyState
        icon={Link2Off}
        title="This run cannot be shown"
        heading="h1"
        actions={<Button onClick={retry}>Try again</Button>}
      >
        {error}
      </EmptyState>
    );
  }
  if (value !== undefined) return <RunExplorer run={value} share={token} startStep={step} />;
  return (
    <div role="status" aria-label="Loading the run" className="flex flex-col gap-3 p-4">
      <Skeleton className="h-6 w-64" />
      <Skeleton className="h-4 w-80 max-w-full" />
    </div>
  );
}
