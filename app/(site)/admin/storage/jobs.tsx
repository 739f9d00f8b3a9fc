"use client";

import type { ReactElement } from "react";
import { ListTable } from "@/app/_access/list-table";
import { api } from "@/app/_ui/api";
import { Badge, type Tone } from "@/app/_ui/badge";
import { Section } from "@/app/_ui/page-header";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import { useLoaded } from "@/app/_ui/use-loaded";
import { useNow } from "@/app/_ui/use-now";
import type { JobList } from "@/lib/store/jobs/progress";

const REFRESH_MS = 2000;

type Job = JobList["jobs"][number];

const STATES: Record<Job["state"], { word: string; tone: Tone }> = {
  queued: { word: "Queued", tone: "neutral" },
  running: { word: "Running", tone: "accent" },
  retrying: { word: "Trying again", tone: "warn" },
  done: { word: "Done", tone: "good" },
  failed: { word: "Failed", tone: "bad" },
};

function JobRow({ job: { title, error, state, percent, created_at } }: { job: Job }): ReactElement {
  const { word, tone } = STATES[state];
  return (
    <tr>
      <Td>
        <p className="font-medium">{title}</p>
        {error && <p className="text-muted">{error}</p>}
      </Td>
      <Td className="whitespace-nowrap text-muted">
        <Time at={created_at} />
      </Td>
      <Td>
        <Badge tone={tone}>{word}</Badge>
      </Td>
      <Td numeric>{percent}%</Td>
    </tr>
  );
}

export function Jobs({ initial }: { initial: JobList }): ReactElement {
  const tick = useNow(true, REFRESH_MS);
  const { value = initial } = useLoaded(tick === null ? null : String(tick), () =>
    api<JobList>("GET", "/api/storage/jobs"),
  );
  return (
    <Section
      title="Jobs"
      description="Deleting, repricing and reindexing go on if you leave this page, and after a restart."
    >
      <ListTable
        label="Jobs"
        columns={["Job", "Queued", "State", { figure: "Done" }]}
        empty="No jobs in the last week."
      >
        {value.jobs.map((job) => (
          <JobRow key={job.id} job={job} />
        ))}
      </ListTable>
    </Section>
  );
}
