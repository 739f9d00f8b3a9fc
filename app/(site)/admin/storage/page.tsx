import type { Metadata } from "next";
import type { ReactElement } from "react";
import { ActionCell } from "@/app/_access/list-table";
import { formatBytes, formatCount, plural } from "@/app/_ui/format";
import { Card, PageBody, PageHeader, Section } from "@/app/_ui/page-header";
import { Table, Td, Th } from "@/app/_ui/table";
import { pageAdmin } from "@/lib/http/page";
import { measureDiskUse } from "@/lib/runs/storage/disk-use";
import { DeleteRuns } from "./delete-runs";
import { Retention } from "./retention";

export const metadata: Metadata = { title: "Storage" };

export default async function StoragePage(): Promise<ReactElement> {
  const { database, database_bytes, has_bucket, projects } = await measureDiskUse(await pageAdmin("/admin/storage"));
  return (
    <PageBody wide>
      <PageHeader
        title="Storage"
        description={`The ${database === "sqlite" ? "SQLite" : "PostgreSQL"} database takes ${formatBytes(database_bytes)} in all. A project's figures count its logs and files.`}
      />
      <Table label="Disk use">
        <thead>
          <tr>
            <Th>Project</Th>
            <Th numeric>Runs</Th>
            <Th numeric>In the database</Th>
            {has_bucket && <Th numeric>In the bucket</Th>}
            <Th className="pl-8">Runs are kept</Th>
            <Th className="sticky right-0">
              <span className="sr-only">Actions</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {projects.map(({ name, runs, database_bytes, bucket_bytes, retain_days }) => (
            <tr key={name} className="whitespace-nowrap">
              <Td className="font-medium max-sm:max-w-28 max-sm:truncate" title={name}>
                {name}
              </Td>
              <Td numeric>{formatCount(runs)}</Td>
              <Td numeric>{formatBytes(database_bytes)}</Td>
              {has_bucket && <Td numeric>{formatBytes(bucket_bytes)}</Td>}
              <Td className="pl-8 text-muted">{retain_days === null ? "For ever" : plural(retain_days, "day")}</Td>
              <ActionCell>
                <Retention project={name} days={retain_days} />
              </ActionCell>
            </tr>
          ))}
        </tbody>
      </Table>
      <Section
        title="Delete runs"
        description="You see a count first. A deletion cannot be undone, and late data does not bring a run back."
      >
        <Card className="max-w-4xl">
          <DeleteRuns projects={projects.map(({ name }) => name)} />
        </Card>
      </Section>
    </PageBody>
  );
}
