import type { Metadata } from "next";
import type { ReactElement } from "react";
import { problemsQuery } from "@/lib/features/problems/view";
import { mistakeIn, openProject, type ProjectProps } from "../open-project";
import { ProblemList } from "./problem-list";

export const metadata: Metadata = { title: "Problems" };

const ADDRESS = problemsQuery.pick({ since: true, until: true, cursor: true });

export default async function ProblemsPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/problems");
  return (await mistakeIn(props, "/problems", ADDRESS)) ?? <ProblemList project={project} level={level} />;
}
