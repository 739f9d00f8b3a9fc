import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { levelsOnRuns } from "@/lib/access/levels";
import { listThreads } from "@/lib/features/threads/list";
import { threadsQuery } from "@/lib/features/threads/view";
import { openProject, type ProjectProps } from "../../open-project";
import { Thread } from "./thread";

export const metadata: Metadata = { title: "Thread" };

export default async function ThreadPage(props: ProjectProps<{ thread: string }>): Promise<ReactElement> {
  const { thread } = await props.params;
  const { viewer, project, level } = await openProject(props, `/threads/${thread}`);
  const asked = threadsQuery.safeParse({ thread }).data ?? notFound();
  const [found = notFound()] = (await listThreads(viewer, project, asked)).threads;
  const onThread = (await levelsOnRuns(viewer))({ project, id: "", thread: found.id }) ?? level;
  return <Thread project={project} level={onThread} id={found.id} />;
}
