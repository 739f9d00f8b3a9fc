"use client";

import { Users } from "lucide-react";
import type { ReactElement } from "react";
import type { RunReaders } from "@/lib/access/audit/readers";
import { api } from "../_ui/api";
import { Button } from "../_ui/button";
import { Dialog } from "../_ui/dialog";
import { formatCount } from "../_ui/format";
import { LevelBadge } from "../_ui/level-badge";
import { Notice } from "../_ui/notice";
import { Section, Skeleton } from "../_ui/page-header";
import { runApiPath } from "../_ui/paths";
import { Td } from "../_ui/table";
import { Time } from "../_ui/time";
import { useLoaded } from "../_ui/use-loaded";
import { LinkTable } from "./links";
import { ListTable } from "./list-table";
import { VIA_WORDS } from "./via";

export function Readers({ run }: { run: { project: string; id: string } }): ReactElement {
  const path = `${runApiPath(run)}/readers`;
  const { value, error, retry } = useLoaded(path, (signal) => api<RunReaders>("GET", path, undefined, signal));
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (value === undefined) return <Skeleton className="h-40" />;

  const { people, links, reads } = value;
  return (
    <div className="flex flex-col gap-6">
      <Section title="People">
        <ListTable
          label="People who can read it"
          columns={["Person", "Level", "Why"]}
          empty="Nobody has a level in this project."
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
      <Section title="Links">
        <LinkTable links={links} show={["creator"]} onRevoked={retry} />
      </Section>
      <Section title="Read at bodies">
        <ListTable
          label="Who read it"
          columns={["Who", "How", "Requests", "Last"]}
          empty="Nobody has read it at bodies."
        >
          {reads.map(({ actor, action, via, link, count, last_at }) => {
            const creator = links.find(({ id }) => id === link)?.creator;
            return (
              <tr key={`${actor} ${action} ${via} ${link}`}>
                <Td className="font-medium">{actor}</Td>
                <Td className="min-w-32 py-2 text-muted">
                  {VIA_WORDS[via]}
                  {creator && ` from ${creator}`}
                  {action === "run.export" && ", exported"}
                </Td>
                <Td className="tabular-nums">{formatCount(count)}</Td>
                <Td className="text-muted">
                  <Time at={last_at} />
                </Td>
              </tr>
            );
          })}
        </ListTable>
      </Section>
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
