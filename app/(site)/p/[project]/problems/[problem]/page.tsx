import type { Metadata } from "next";
import type { ReactElement } from "react";
import { getProblem } from "@/lib/features/problems/problem";
import { orNotFound } from "@/lib/http/page";
import { openProject, type ProjectProps } from "../../open-project";
import { Problem } from "./problem";

export const metadata: Metadata = { title: "Problem" };

export default async function ProblemPage(props: ProjectProps<{ problem: string }>): Promise<ReactElement> {
  const { problem } = await props.params;
  const { viewer, project, level } = await openProject(props, `/problems/${problem}`);
  await orNotFound(getProblem(viewer, { project, problem }, { zone: "UTC", level: "names" }));
  return <Problem project={project} id={problem} level={level} />;
}
