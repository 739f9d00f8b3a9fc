import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { givenValues } from "@/lib/http/page";
import { ThreadList } from "../../_groups/thread-list";
import { openProject, type ProjectProps } from "../../open-project";
import { whyUsersAreHidden } from "../hidden";

export const metadata: Metadata = { title: "End user" };

export default async function UserPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/users/threads");
  const { user = notFound() } = givenValues(await props.searchParams, ["user"]);
  return (await whyUsersAreHidden(project, level)) ?? <ThreadList project={project} level={level} user={user} />;
}
