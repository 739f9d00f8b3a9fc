import type { Metadata } from "next";
import type { ReactElement } from "react";
import { problemQuery } from "@/lib/features/problems/view";
import { getProblem } from "@/lib/features/problems/problem";
import { orNotFound } from "@/lib/http/page";
import { mistakeIn, openProject, type ProjectProps } from "../../open-project";
import { Problem } from "./problem";

export const metadata: Metadata = { title: "Problem" };

const ADDRESS = problemQuery.pick({ since: true, until: true });

export default async function ProblemPage(props: ProjectProps<{ problem: string }>): Promise<ReactElement> {
  const { problem } = await props.params;
  const { viewer, project, level } = await openProject(props, `/problems/${problem}`);
  await orNotFound(getProblem(viewer, { project, problem }, { zone: "UTC", level: "names" }));
  return (
    (await mistakeIn(props, `/problems/${problem}`, ADDRESS)) ?? (
      <Problem project={project} id={problem} level={level} />
    )
  );
}
