import { Lock, SearchX } from "lucide-react";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { levelsOf } from "@/lib/access/levels";
import { validate } from "@/lib/errors/validate";
import { knownParamsOf, givenValues, orRefusal, pageViewer, type SearchParams } from "@/lib/http/page";
import { listRuns } from "@/lib/features/search/list";
import { isCursor } from "@/lib/features/search/order";
import { runQuery } from "@/lib/features/search/query";
import { scoreNamesIn } from "@/lib/reader/annotations/score-names";
import { hiddenFiltersIn } from "@/lib/reader/filter/hidden";
import { ifQuick } from "@/lib/reader/scan";
import { scopeOf } from "@/lib/reader/scope";
import { whyAddressIsBad } from "./_address/bad-address";
import { COLUMNS_COOKIE, type ListAddress } from "./_list/address";
import { RunList } from "./_list/run-list";

export const metadata: Metadata = { title: "Runs" };

const listAddress = runQuery
  .omit({ ids: true })
  .extend({ cursor: runQuery.shape.cursor.unwrap().refine(isCursor).optional() });

export default async function RunsPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactElement> {
  const given = await searchParams;
  const viewer = await pageViewer("/", given);
  if ((await levelsOf(viewer)).size === 0) {
    return (
      <EmptyState
        icon={Lock}
        title="You have no access yet"
        heading="h1"
        actions={viewer.admin && <ButtonLink href="/admin">Go to Admin</ButtonLink>}
      >
        {viewer.admin
          ? "Being an admin reveals no run. Grant yourself a level in a project to see its runs."
          : "Ask an admin to grant you a level in a project, and its runs will appear here."}
      </EmptyState>
    );
  }

  const mistake = whyAddressIsBad("/", given, listAddress);
  if (mistake !== null) return mistake;
  const address = knownParamsOf(given, listAddress) as ListAddress;
  const list = await orRefusal(async () => {
    const query = validate(runQuery, address, "the address");
    const first = await ifQuick((scan) => listRuns(viewer, query, { scan }));
    const isEmpty = first?.runs.length === 0 && query.q === undefined;
    const hasOnlyOther =
      isEmpty && (await listRuns(viewer, { ...query, include: "other", limit: 1, level: "names" })).runs.length > 0;
    const scope = await scopeOf(viewer, query);
    const named = await Promise.all(Array.from(scope, ([project, level]) => scoreNamesIn(project, level)));
    const scores = [...new Set(named.flat().flatMap(({ name, type }) => (type === "label" ? [] : name)))];
    return { first, hasOnlyOther, scores, scope, hidden: await hiddenFiltersIn(scope, given) };
  });
  if (typeof list === "string") {
    return (
      <EmptyState
        icon={SearchX}
        title="This list cannot be shown"
        heading="h1"
        actions={<ButtonLink href="/">Show all runs</ButtonLink>}
      >
        {list}
      </EmptyState>
    );
  }
  return (
    <RunList
      first={list.first}
      scores={list.scores}
      address={address}
      hidden={list.hidden}
      rememberedColumns={(await cookies()).get(COLUMNS_COOKIE)?.value.split(".") ?? null}
      hasOnlyOther={list.hasOnlyOther}
      projects={Array.from(list.scope, ([name, level]) => ({ name, level }))}
      compared={givenValues(given, ["compare"]).compare}
    />
  );
}
