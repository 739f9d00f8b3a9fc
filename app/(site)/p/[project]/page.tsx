import type { Metadata } from "next";
import type { ReactElement } from "react";
import { projectPath } from "@/app/_ui/paths";
import { orNotFound, pageViewer, type SearchParams } from "@/lib/http/page";
import type { Level } from "@/lib/levels/level";
import { listRuns } from "@/lib/features/search/list";
import { runQuery } from "@/lib/features/search/query";
import { scopeOf } from "@/lib/reader/scope";
import { OverviewPage } from "./_overview/overview-page";

interface ProjectPageProps {
  params: Promise<{ project: string }>;
  searchParams: Promise<SearchParams>;
}

export const metadata: Metadata = { title: "Overview" };

export default async function ProjectPage({ params, searchParams }: ProjectPageProps): Promise<ReactElement> {
  const { project } = await params;
  const viewer = await pageViewer(projectPath(project), await searchParams);
  const level = (await orNotFound(scopeOf(viewer, { project }))).get(project) as Level;
  const [newest] = (await listRuns(viewer, runQuery.parse({ project, level: "names", limit: 1 }))).runs;
  return <OverviewPage project={project} level={level} newestAt={newest?.started_at ?? null} />;
}
