import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ThreadList } from "../_groups/thread-list";
import { openProject, type ProjectProps } from "../open-project";

export const metadata: Metadata = { title: "Threads" };

export default async function ThreadsPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/threads");
  return <ThreadList project={project} level={level} />;
}
