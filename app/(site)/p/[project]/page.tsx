import type { Metadata } from "next";
import type { ReactElement } from "react";
import { overviewOf } from "../../_overview/read-overview";
import { openProject, type ProjectProps } from "./open-project";

export const metadata: Metadata = { title: "Overview" };

export default async function ProjectPage(props: ProjectProps): Promise<ReactElement> {
  const { viewer, project } = await openProject(props, "");
  return overviewOf(viewer, await props.searchParams, project);
}
