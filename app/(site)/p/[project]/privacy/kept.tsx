import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { Section } from "@/app/_ui/page-header";
import type { Rows } from "@/lib/db/client";
import { Setting, Settings } from "./setting";

export function Kept({ project, isAdmin }: { project: Rows.Project; isAdmin: boolean }): ReactElement {
  const change = (
    <ButtonLink size="sm" href="/admin/storage" prefetch={false} aria-label="Change how long runs are kept">
      Change
    </ButtonLink>
  );
  return (
    <Section title="What is kept">
      <Settings>
        <Setting name="Runs" action={isAdmin && change}>
          {project.retainDays === null
            ? "Kept until someone deletes them."
            : `Deleted after ${plural(project.retainDays, "day")}.`}
        </Setting>
      </Settings>
    </Section>
  );
}
