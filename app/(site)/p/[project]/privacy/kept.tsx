import type { ReactElement } from "react";
import { RemoveRuns } from "@/app/_access/removal/remove-runs";
import { ButtonLink } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { Card, Section } from "@/app/_ui/page-header";
import type { Rows } from "@/lib/db/client";
import { keepingViewOf, type KeepingView } from "@/lib/features/retention/keeping";
import { ChangeBodiesDays, ChangeStore } from "./keeping-changes";
import { MASK_WORDS, STORE_WORDS } from "./keeping-words";
import { ChangeMasks } from "./masks";
import { Setting, Settings } from "./setting";

const LIST = new Intl.ListFormat("en-GB");

function masksInWords({ masks, patterns }: KeepingView): string {
  const own = patterns.length === 0 ? [] : [`matches of ${plural(patterns.length, "pattern")}`];
  const all = ["Credentials", ...masks.map((kind) => MASK_WORDS[kind].toLowerCase()), ...own];
  return `${LIST.format(all)} are taken out before anything is stored.`;
}

function foldersInWords({ store, masks, patterns }: KeepingView): string {
  return store === "bodies" && masks.length + patterns.length === 0
    ? "Stored byte for byte, with no masking. Their bodies can be erased later."
    : "Refused, since their sealed bytes cannot be both kept and cut. Send them to another project.";
}

interface KeptProps {
  project: Rows.Project;
  isAdmin: boolean;
  /** A run whose page has sent an admin here to erase it. */
  run?: string;
}

export function Kept({ project, isAdmin, run }: KeptProps): ReactElement {
  const { name, retainDays } = project;
  const keeping = keepingViewOf(project);
  const days = keeping.bodies_days;
  const changeRetention = (
    <ButtonLink size="sm" href="/admin/storage" prefetch={false} aria-label="Change how long runs are kept">
      Change
    </ButtonLink>
  );
  return (
    <>
      <Section title="What is kept">
        <Settings>
          <Setting name="Stored" action={isAdmin && <ChangeStore project={name} store={keeping.store} />}>
            {STORE_WORDS[keeping.store]}
          </Setting>
          <Setting name="Masked" action={isAdmin && <ChangeMasks project={name} keeping={keeping} />}>
            {masksInWords(keeping)}
          </Setting>
          <Setting name="Bodies" action={isAdmin && <ChangeBodiesDays project={name} days={days} />}>
            {days !== null
              ? `Erased after ${plural(days, "day")}, unless an admin keeps the run. Steps, timing, tokens and cost stay.`
              : keeping.store === "bodies"
                ? "Kept as long as their run, unless an admin erases them."
                : "New runs have none. Any of earlier runs stay until an admin erases them."}
          </Setting>
          <Setting name="Runs" action={isAdmin && changeRetention}>
            {retainDays === null ? "Kept until someone deletes them." : `Deleted after ${plural(retainDays, "day")}.`}
          </Setting>
          <Setting name="provrun folders">{foldersInWords(keeping)}</Setting>
        </Settings>
      </Section>
      {isAdmin && (
        <div id="erase">
          <Section
            title="Erase or delete"
            description="You see a count first. Erasing takes the words and keeps the counts. Neither can be undone."
          >
            <Card>
              <RemoveRuns projects={name} run={run} />
            </Card>
          </Section>
        </div>
      )}
    </>
  );
}
