// What the audit log holds about one run.
import type { ReactElement } from "react";
import type { RunReaders } from "@/lib/access/audit/readers";
import type { RunRead } from "@/lib/access/audit/run-record";
import { plural } from "../_ui/format";
import { LevelBadge } from "../_ui/level-badge";
import { Section } from "../_ui/page-header";
import { Td } from "../_ui/table";
import { Time } from "../_ui/time";
import { ListTable } from "./list-table";
import { VIA_WORDS } from "./via";

const WHO = "py-2 sm:min-w-56 font-medium wrap-anywhere";

function TimeCell({ at }: { at: string }): ReactElement {
  return (
    <Td className="text-muted">
      <Time at={at} format="short" />
    </Td>
  );
}

export function EarlierAccess({ earlier }: Pick<RunReaders, "earlier">): ReactElement {
  return (
    <Section title="Had access earlier">
      <ListTable
        label="People who could read it earlier"
        columns={["Person", "Level", "From", "Until"]}
        empty="Nobody."
      >
        {earlier.map(({ email, level, from, until }) => (
          <tr key={`${email} ${level} ${from}`}>
            <Td className={WHO}>{email}</Td>
            <Td>
              <LevelBadge level={level} />
            </Td>
            <TimeCell at={from} />
            <TimeCell at={until} />
          </tr>
        ))}
      </ListTable>
    </Section>
  );
}

export function RemovedLinks({ links }: { links: RunReaders["removed_links"] }): ReactElement {
  return (
    <Section title="Links that are gone">
      <ListTable label="Links that are gone" columns={["Shared by", "Level", "Made"]} empty="None.">
        {links.map(({ id, creator, level, created_at }) => (
          <tr key={id} title={`Link ${id}`}>
            <Td className={WHO}>{creator}</Td>
            <Td>
              <LevelBadge level={level} />
            </Td>
            <TimeCell at={created_at} />
          </tr>
        ))}
      </ListTable>
    </Section>
  );
}

function deedOf({ action, listed }: RunRead): string {
  if (action === "run.export") return listed ? "Downloaded a list with it" : "Exported it";
  if (!listed) return "Opened it";
  return action === "run.search" ? "Found it in a search" : "Saw it in a list";
}

/** `creators` has each link's creator, by the link's id. */
export function Reads({ reads, creators }: { reads: RunRead[]; creators: ReadonlyMap<string, string> }): ReactElement {
  return (
    <Section title="Who saw it">
      <ListTable
        label="Who read it"
        columns={["Who", "Level", "How", "Last"]}
        empty="Nobody has opened it, or seen its words in a list, a search or a download."
      >
        {reads.map((read) => {
          const { actor, action, listed, level, via, link, count, last_at } = read;
          const creator = link && creators.get(link);
          return (
            <tr key={`${actor} ${action} ${listed} ${via} ${link}`}>
              <Td className={WHO}>{actor}</Td>
              <Td>
                <LevelBadge level={level} />
              </Td>
              <Td className="min-w-32 py-2">
                {deedOf(read)}
                <span className="block text-xs text-faint wrap-anywhere">
                  {VIA_WORDS[via]}
                  {creator && ` from ${creator}`} · {plural(count, "request")}
                </span>
              </Td>
              <TimeCell at={last_at} />
            </tr>
          );
        })}
      </ListTable>
    </Section>
  );
}
