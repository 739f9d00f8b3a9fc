import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { threadsQuery } from "@/lib/features/threads/view";
import { givenValues } from "@/lib/http/page";
import { ThreadList } from "../../_groups/thread-list";
import { mistakeIn, openProject, type ProjectProps } from "../../open-project";
import { whyUsersAreHidden } from "../hidden";

export const metadata: Metadata = { title: "End user" };

const ADDRESS = threadsQuery.omit({ level: true, limit: true });

export default async function UserPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/users/threads");
  const { user = notFound() } = givenValues(await props.searchParams, ["user"]);
  return (
    (await whyUsersAreHidden(project, level)) ??
    (await mistakeIn(props, "/users/threads", ADDRESS)) ?? <ThreadList project={project} level={level} user={user} />
  );
}
