import { Download } from "lucide-react";
import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ButtonLink, buttonClass } from "@/app/_ui/button";
import { ListPane } from "@/app/_ui/list-pane";
import { Notice } from "@/app/_ui/notice";
import { PageBody, PageHeader } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { auditFilter, auditQuery, readAudit } from "@/lib/access/audit/read";
import { readDirectory } from "@/lib/access/directory";
import { pageAdmin, type QueryProps } from "@/lib/http/page";
import { Entries } from "./entries";
import { Filters } from "./filters";

export const metadata: Metadata = { title: "Audit log" };

export default async function AuditPage({ searchParams }: QueryProps): Promise<ReactElement> {
  const given = await searchParams;
  const viewer = await pageAdmin("/admin/audit", given);
  const filter = Object.fromEntries(
    Object.keys(auditFilter.shape).flatMap((name) => (given[name] ? [[name, String(given[name])]] : [])),
  );
  const query = auditQuery.safeParse({ ...filter, cursor: given.cursor });
  const page = query.success ? await readAudit(viewer, query.data) : null;
  const { projects } = await readDirectory(viewer);
  const download = (
    <a href={withQuery("/api/admin/audit/csv", filter)} download className={buttonClass()}>
      <Download />
      Download CSV
    </a>
  );
  return (
    <PageBody wide>
      <PageHeader
        title="Audit log"
        description="Changes of access, sign-ins, and who read which run. It holds no run content."
        actions={page && download}
      />
      <Filters key={JSON.stringify(filter)} filter={filter} projects={projects.map(({ name }) => name)} />
      <ListPane cursor={query.data?.cursor} className="flex flex-col gap-6">
        {page === null ? (
          <Notice tone="bad">This address has a filter that cannot be read. Clear the filters.</Notice>
        ) : (
          <Entries entries={page.entries} />
        )}
        <div className="flex justify-center gap-2 empty:hidden">
          {given.cursor && <ButtonLink href={withQuery("/admin/audit", filter)}>Newest</ButtonLink>}
          {page?.next_cursor && (
            <ButtonLink href={withQuery("/admin/audit", { ...filter, cursor: page.next_cursor })}>Older</ButtonLink>
          )}
        </div>
      </ListPane>
    </PageBody>
  );
}
