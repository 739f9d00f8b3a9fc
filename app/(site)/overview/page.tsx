import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactElement } from "react";
import { projectPath, withQuery } from "@/app/_ui/paths";
import { pageViewer, type QueryProps } from "@/lib/http/page";
import { overviewOf } from "../_overview/read-overview";

export const metadata: Metadata = { title: "Overview" };

export default async function AllProjectsPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const address = await searchParams;
  const { project, ...rest } = address;
  // The list and the API take a project in the query.
  if (typeof project === "string" && project !== "") redirect(withQuery(projectPath(project), rest));
  return overviewOf(await pageViewer("/overview", address), address);
}
