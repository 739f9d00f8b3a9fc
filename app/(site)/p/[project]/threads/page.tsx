import type { Metadata } from "next";
import type { ReactElement } from "react";
import { threadsQuery } from "@/lib/features/threads/view";
import { ThreadList } from "../_groups/thread-list";
import { mistakeIn, openProject, type ProjectProps } from "../open-project";

export const metadata: Metadata = { title: "Threads" };

const ADDRESS = threadsQuery.omit({ user: true, level: true, limit: true });

export default async function ThreadsPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/threads");
  return (await mistakeIn(props, "/threads", ADDRESS)) ?? <ThreadList project={project} level={level} />;
}
