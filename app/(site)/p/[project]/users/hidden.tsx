import { EyeOff } from "lucide-react";
import type { ReactElement } from "react";
import { EmptyState } from "@/app/_ui/empty-state";
import { reaches, type Level } from "@/lib/levels/level";
import { labelLevelsOf } from "@/lib/reader/label-levels";

/** What to show in place of a page about end users, or null where the level shows them. */
export async function whyUsersAreHidden(project: string, level: Level): Promise<ReactElement | null> {
  if (reaches(level, (await labelLevelsOf(project))("user"))) return null;
  return (
    <EmptyState icon={EyeOff} heading="h1" title={`End users are hidden at the ${level} level`}>
      An admin can raise your level, or open this one label to it on the project’s Privacy page.
    </EmptyState>
  );
}
