import type { Metadata } from "next";
import type { ReactElement } from "react";
import { openProject, type ProjectProps } from "../open-project";
import { ProblemList } from "./problem-list";

export const metadata: Metadata = { title: "Problems" };

export default async function ProblemsPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/problems");
  return <ProblemList project={project} level={level} />;
}
