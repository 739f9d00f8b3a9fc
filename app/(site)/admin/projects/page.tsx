import type { Metadata } from "next";
import type { ReactElement } from "react";
import { readDirectory } from "@/lib/access/directory";
import { pageAdmin } from "@/lib/http/page";
import { Projects } from "./projects";

export const metadata: Metadata = { title: "Projects" };

export default async function ProjectsPage(): Promise<ReactElement> {
  return <Projects {...await readDirectory(await pageAdmin("/admin/projects"))} />;
}
