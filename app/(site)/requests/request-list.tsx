"use client";

import { KeyRound } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactElement } from "react";
import { Decision, Reason } from "@/app/_access/requests/decision";
import { EmptyState } from "@/app/_ui/empty-state";
import { runPath } from "@/app/_ui/paths";
import { Time } from "@/app/_ui/time";
import type { AccessRequest } from "@/lib/access/requests/view";

export function RequestList({ requests }: { requests: readonly AccessRequest[] }): ReactElement {
  const router = useRouter();
  if (requests.length === 0) {
    return (
      <EmptyState icon={KeyRound} title="No requests yet">
        Where a level hides part of a run, its page offers to ask for more.
      </EmptyState>
    );
  }
  return (
    <ul aria-label="Access requests" className="divide-y rounded-lg border bg-surface shadow-control">
      {requests.map((request) => (
        <li key={request.id} id={request.id} className="flex flex-col gap-2 px-4 py-3">
          <div className="flex flex-wrap items-baseline justify-between gap-x-4">
            <p className="min-w-0 wrap-anywhere">
              <span className="font-medium">{request.asker}</span> asked for{" "}
              <Link href={runPath({ project: request.project, id: request.run })} prefetch={false} className="link">
                {request.project} / {request.run}
              </Link>
            </p>
            <span className="text-xs text-faint">
              <Time at={request.created_at} />
            </span>
          </div>
          <Reason request={request} />
          <Decision request={request} onChange={router.refresh} />
        </li>
      ))}
    </ul>
  );
}
