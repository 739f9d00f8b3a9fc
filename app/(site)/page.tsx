import { Lock } from "lucide-react";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { levelsOf } from "@/lib/access/levels";
import { orNotFound, pageViewer, type SearchParams } from "@/lib/http/page";
import { listRuns } from "@/lib/runs/read/list";
import { runQuery } from "@/lib/runs/search/query";
import { RunList } from "./_list/run-list";

export const metadata: Metadata = { title: "Runs" };

export default async function RunsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactElement> {
  const given = await searchParams;
  const viewer = await pageViewer("/", given);
  const levels = await levelsOf(viewer);
  if (levels.size === 0) {
    return (
      <EmptyState
        icon={Lock}
        title="You have no access yet"
        heading="h1"
        actions={viewer.admin && <ButtonLink href="/admin">Go to Admin</ButtonLink>}
      >
        {viewer.admin
          ? "Being an admin reveals no run. Grant yourself a level in a project to see its runs."
          : "Ask an admin to grant you a level in a project, and its runs will appear here."}
      </EmptyState>
    );
  }

  const [project, cursor] = [given.project, given.cursor].map((value) => [value].flat()[0] || undefined);
  const query = runQuery.safeParse({ project, cursor }).data ?? redirect("/");
  const first = await orNotFound(listRuns(viewer, query));
  const shown = [...levels].filter(([name]) => project === undefined || name === project);
  return (
    <RunList
      key={`${project} ${cursor}`}
      first={first}
      query={{ project, cursor }}
      projects={shown.map(([name, level]) => ({ name, level }))}
    />
  );
}
