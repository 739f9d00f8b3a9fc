import type { ReactElement } from "react";
import { formatCount, plural } from "@/app/_ui/format";
import { projectApiPath, withQuery } from "@/app/_ui/paths";
import type { Period } from "@/app/_ui/period";
import { costWords } from "@/app/_ui/run-words";
import { useRead } from "@/app/_ui/use-read";
import type { UserPage } from "@/lib/features/threads/view";
import { REFRESH_MS } from "./group-table";

/** An end user's own figures, which their threads do not add up to. */
export function UserTotals({
  project,
  user,
  period: { since, until },
}: {
  project: string;
  user: string;
  period: Period;
}): ReactElement {
  const { value } = useRead<UserPage>(
    withQuery(`${projectApiPath(project)}/users`, { user, since, until }),
    REFRESH_MS,
  );
  const own = value?.users[0];
  const figures = [
    value && plural(own?.runs ?? 0, "run"),
    own && `${formatCount(own.failed)} failed`,
    typeof own?.cost_usd === "number" && costWords(own.cost_usd, own.cost_is_partial, value?.cost_may_be_high),
  ];
  return (
    <p className="flex flex-wrap items-baseline gap-x-3 border-b px-4 py-2">
      <span className="min-h-lh font-medium tabular-nums max-sm:basis-full">{figures.filter(Boolean).join(" · ")}</span>{" "}
      <span className="text-xs text-faint">Any runs without a thread are counted, but not listed below.</span>
    </p>
  );
}
