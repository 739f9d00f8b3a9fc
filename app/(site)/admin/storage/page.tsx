import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ActionCell, ListTable } from "@/app/_access/list-table";
import { RemoveRuns } from "@/app/_access/removal/remove-runs";
import { formatBytes, formatCount, plural } from "@/app/_ui/format";
import { Notice } from "@/app/_ui/notice";
import { Card, PageBody, PageHeader, Section } from "@/app/_ui/page-header";
import { Td } from "@/app/_ui/table";
import { pageAdmin } from "@/lib/http/page";
import { measureDiskUse } from "@/lib/features/retention/disk-use";
import { freeDiskBytes, LOW_DISK_BYTES } from "@/lib/site/reserve";
import { listJobs } from "@/lib/store/jobs/progress";
import { Jobs } from "./jobs";
import { Retention } from "./retention";

export const metadata: Metadata = { title: "Storage" };

export default async function StoragePage(): Promise<ReactElement> {
  const admin = await pageAdmin("/admin/storage");
  const { database, database_bytes, has_bucket, projects } = await measureDiskUse(admin);
  const free = await freeDiskBytes();
  return (
    <PageBody wide>
      <PageHeader
        title="Storage"
        description={`The ${database === "sqlite" ? "SQLite" : "PostgreSQL"} database takes ${formatBytes(database_bytes)} in all. A project's figures count its logs and files.`}
      />
      {free < LOW_DISK_BYTES && (
        <Notice tone="warn" title={`The disk is nearly full, with ${formatBytes(free)} free.`}>
          Once it is full, no run is stored. Deleting runs makes room for new ones inside the database, whose file keeps
          its size.
        </Notice>
      )}
      <ListTable
        label="Disk use"
        className="sm:[&_tr>:nth-last-child(2)]:pl-8"
        columns={[
          "Project",
          { figure: "Runs" },
          { figure: "In the database" },
          has_bucket && { figure: "In the bucket" },
          "Runs are kept",
          "",
        ]}
        empty="No projects yet."
      >
        {projects.map(({ name, runs, database_bytes, bucket_bytes, retain_days }) => (
          <tr key={name} className="whitespace-nowrap">
            <Td className="font-medium">{name}</Td>
            <Td numeric>{formatCount(runs)}</Td>
            <Td numeric>{formatBytes(database_bytes)}</Td>
            {has_bucket && <Td numeric>{formatBytes(bucket_bytes)}</Td>}
            <Td className="text-muted">{retain_days === null ? "For ever" : plural(retain_days, "day")}</Td>
            <ActionCell>
              <Retention project={name} days={retain_days} />
            </ActionCell>
          </tr>
        ))}
      </ListTable>
      <Section
        title="Erase or delete runs"
        description="You see a count first. Erasing takes the words and keeps the counts. Neither can be undone, and late data brings nothing back."
      >
        <Card className="max-w-4xl">
          <RemoveRuns projects={projects.map(({ name }) => name)} />
        </Card>
      </Section>
      <Jobs initial={await listJobs(admin)} />
    </PageBody>
  );
}
