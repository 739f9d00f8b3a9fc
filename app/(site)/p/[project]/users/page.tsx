import type { Metadata } from "next";
import type { ReactElement } from "react";
import { openProject, type ProjectProps } from "../open-project";
import { whyUsersAreHidden } from "./hidden";
import { UserList } from "./user-list";

export const metadata: Metadata = { title: "End users" };

export default async function UsersPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/users");
  return (await whyUsersAreHidden(project, level)) ?? <UserList project={project} level={level} />;
}
