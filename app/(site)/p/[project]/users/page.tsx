import type { Metadata } from "next";
import type { ReactElement } from "react";
import { usersQuery } from "@/lib/features/threads/view";
import { mistakeIn, openProject, type ProjectProps } from "../open-project";
import { whyUsersAreHidden } from "./hidden";
import { UserList } from "./user-list";

export const metadata: Metadata = { title: "End users" };

const ADDRESS = usersQuery.omit({ level: true, limit: true });

export default async function UsersPage(props: ProjectProps): Promise<ReactElement> {
  const { project, level } = await openProject(props, "/users");
  return (
    (await whyUsersAreHidden(project, level)) ??
    (await mistakeIn(props, "/users", ADDRESS)) ?? <UserList project={project} level={level} />
  );
}
