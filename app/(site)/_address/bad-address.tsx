// A hand-typed or stale address is explained before a page asks the API, whose refusals are written for programs.
import { SearchX } from "lucide-react";
import type { ReactElement } from "react";
import type * as z from "zod";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { withQuery } from "@/app/_ui/paths";
import { knownParamsOf, type SearchParams } from "@/lib/http/page";

function ruleOf(issue: z.core.$ZodIssue): string {
  if (issue.path[0] === "cursor") return "leads to no page of this list";
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  return issue.message[0]?.toLowerCase() + issue.message.slice(1);
}

/** What to show in place of a page whose address has a value that the schema refuses. Otherwise null. */
export function whyAddressIsBad(path: string, given: SearchParams, schema: z.ZodObject): ReactElement | null {
  const [issue] = schema.safeParse(knownParamsOf(given, schema)).error?.issues ?? [];
  if (issue === undefined) return null;
  const name = String(issue.path[0]);
  return (
    <EmptyState
      icon={SearchX}
      title="This address has a mistake"
      heading="h1"
      actions={
        <ButtonLink prefetch={false} href={withQuery(path, { ...given, [name]: null })}>
          Go on without it
        </ButtonLink>
      }
    >
      {name} in the address: {ruleOf(issue)}.
    </EmptyState>
  );
}
