import type { Metadata } from "next";
import type { ReactElement } from "react";
import { projectPath } from "@/app/_ui/paths";
import { readProject } from "@/lib/access/read-project";
import { listAlerts } from "@/lib/features/alerts/manage";
import { orNotFound, pageAdmin } from "@/lib/http/page";
import { listViews } from "@/lib/reader/saved-views";
import type { ProjectProps } from "../open-project";
import { Alerts } from "./alerts";

export const metadata: Metadata = { title: "Alerts" };

export default async function AlertsPage({ params, searchParams }: ProjectProps): Promise<ReactElement> {
  const { project } = await params;
  const viewer = await pageAdmin(`${projectPath(project)}/alerts`, await searchParams);
  const { level } = await orNotFound(readProject(viewer, project));
  const { alerts } = await listAlerts(viewer, project);
  return (
    <Alerts
      project={project}
      level={level}
      alerts={alerts}
      views={level === null ? [] : await listViews(viewer, { project })}
    />
  );
}
