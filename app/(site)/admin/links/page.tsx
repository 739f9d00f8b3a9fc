import type { Metadata } from "next";
import type { ReactElement } from "react";
import { LinkTable } from "@/app/_access/links";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { listLinks } from "@/lib/access/links/manage";
import { pageAdmin } from "@/lib/http/page";

export const metadata: Metadata = { title: "Share links" };

export default async function LinksPage(): Promise<ReactElement> {
  const links = await listLinks(await pageAdmin("/admin/links"), "all");
  return (
    <PageBody wide>
      <PageHeader
        title="Share links"
        description="Everyone's links. Revoking one also stops the pages that have it open."
      />
      <LinkTable links={links} show={["run", "creator"]} />
    </PageBody>
  );
}
