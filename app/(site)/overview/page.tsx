import type { Metadata } from "next";
import type { ReactElement } from "react";
import { pageViewer, type QueryProps } from "@/lib/http/page";
import { overviewOf } from "../_overview/read-overview";

export const metadata: Metadata = { title: "Overview" };

export default async function AllProjectsPage({ searchParams }: QueryProps): Promise<ReactElement> {
  return overviewOf(await pageViewer("/overview", await searchParams));
}
