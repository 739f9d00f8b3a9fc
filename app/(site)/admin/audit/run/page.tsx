import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactElement } from "react";
import { Readers } from "@/app/_access/readers";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { pageAdmin, type QueryProps } from "@/lib/http/page";

export const metadata: Metadata = { title: "Who can read this run" };

/** The run page has the same, but an admin with no level cannot open that. */
export default async function ReadersPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const query = await searchParams;
  await pageAdmin("/admin/audit/run", query);
  const { project, run: id } = query;
  if (typeof project !== "string" || typeof id !== "string") notFound();
  return (
    <PageBody wide>
      <PageHeader title="Who can read this run" description={`${project} / ${id}`} />
      <Readers run={{ project, id }} />
    </PageBody>
  );
}
