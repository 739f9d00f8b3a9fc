"use client";

import { Hourglass, Link2Off } from "lucide-react";
import type { ReactElement } from "react";
import { RunExplorer } from "@/app/_run/run-explorer";
import { api, ApiError } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Skeleton } from "@/app/_ui/page-header";
import { runApiPath, withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useRepeat } from "@/app/_ui/use-repeat";
import type { RunDetail } from "@/lib/reader/run-view";

const BEGUN_CHECK_MS = 700;

export interface SharedProps {
  project: string;
  id: string;
  token: string;
  embedded: boolean;
}

/** Null while the run has not begun. */
function inVisitorsWords(error: unknown): null {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
  if (error.code === "not_begun") return null;
  throw new Error("It has been deleted since it was shared.");
}

/** The browser fetches the run, so the page itself holds no more of it than a chat program may preview. */
export function SharedRun({ project, id, token, embedded, step }: SharedProps & { step: string | null }): ReactElement {
  const path = withQuery(runApiPath({ project, id }), { share: token });
  const { value, loading, error, retry } = useLoaded(path, (signal) =>
    api<RunDetail>("GET", path, undefined, signal).catch(inVisitorsWords),
  );
  useRepeat(value === null && !loading && !error ? BEGUN_CHECK_MS : null, retry);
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
  if (value === null) {
    return (
      <EmptyState icon={Hourglass} title="This run has not begun yet" heading="h1">
        It will show here as soon as it does.
      </EmptyState>
    );
  }
  if (value !== undefined) return <RunExplorer run={value} share={token} startStep={step} compact={embedded} />;
  return (
    <div role="status" aria-label="Loading the run" className="flex flex-col gap-3 p-4">
      <Skeleton className="h-6 w-64" />
      <Skeleton className="h-4 w-80 max-w-full" />
    </div>
  );
}
