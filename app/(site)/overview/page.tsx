import type { Metadata } from "next";
import type { ReactElement } from "react";
import { pageViewer, type QueryProps } from "@/lib/http/page";
import { overviewOf } from "../_overview/read-overview";

export const metadata: Metadata = { title: "Overview" };

export default async function AllProjectsPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const address = await searchParams;
  return overviewOf(await pageViewer("/overview", address), address);
}
