"use client";

import { Users } from "lucide-react";
import type { ReactElement } from "react";
import type { RunReaders } from "@/lib/access/audit/readers";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { Dialog } from "../_ui/dialog";
import { LevelBadge } from "../_ui/level-badge";
import { Notice } from "../_ui/notice";
import { Section, Skeleton } from "../_ui/page-header";
import { runApiPath } from "../_ui/paths";
import { Td } from "../_ui/table";
import { Time } from "../_ui/time";
import { useLoaded } from "../_ui/use-loaded";
import { LinkTable } from "./links";
import { ListTable } from "./list-table";
import { EarlierAccess, Reads, RemovedLinks } from "./run-record";

export function Readers({ run }: { run: { project: string; id: string } }): ReactElement {
  const path = `${runApiPath(run)}/readers`;
  const { value, error, retry } = useLoaded(path, (signal) => api<RunReaders>("GET", path, undefined, signal));
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (value === undefined) return <Skeleton className="h-40" />;

  const { deleted, people, earlier, links, thread_links, removed_links, reads } = value;
  const creators = new Map([...links, ...thread_links, ...removed_links].map(({ id, creator }) => [id, creator]));
  return (
    <div className="flex flex-col gap-6">
      {deleted && <Notice>This run has been deleted, so nobody can read it any more.</Notice>}
      <Section title={deleted ? "People in its project" : "People"}>
        <ListTable
          label="People who can read it"
          columns={["Person", "Level", "Why"]}
          empty={deleted ? "Nobody." : "Nobody has a level in this project."}
        >
          {people.map(({ email, level, why, until }) => (
            <tr key={email}>
              <Td className="min-w-32 py-2 font-medium wrap-anywhere">{email}</Td>
              <Td>
                <LevelBadge level={level} />
              </Td>
              <Td className="min-w-36 py-2 text-muted sm:min-w-56">
                {why}{" "}
                {until && (
                  <>
                    It ends <Time at={until} />.
                  </>
                )}
              </Td>
            </tr>
          ))}
        </ListTable>
      </Section>
      {earlier.length > 0 && <EarlierAccess earlier={earlier} />}
      {(links.length > 0 || thread_links.length + removed_links.length === 0) && (
        <Section title="Links">
          <LinkTable links={links} show={["creator"]} onRevoked={retry} />
        </Section>
      )}
      {thread_links.length > 0 && (
        <Section title="Links to its thread’s conversation">
          <LinkTable links={thread_links} show={["run", "creator"]} onRevoked={retry} />
        </Section>
      )}
      {removed_links.length > 0 && <RemovedLinks links={removed_links} />}
      <Reads reads={reads} creators={creators} />
    </div>
  );
}

export function ReadersButton({ run }: { run: { project: string; id: string } }): ReactElement {
  const title = "Who can read this run";
  return (
    <Dialog
      title={title}
      trigger={<Button variant="ghost" size="square" icon={Users} aria-label={title} title={title} />}
      wide
    >
      <Readers run={run} />
    </Dialog>
  );
}
