import { Search } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactElement, ReactNode } from "react";
import { Input } from "@/app/_ui/field";
import { formatCount } from "@/app/_ui/format";
import { KeysDialog } from "@/app/_ui/keys-dialog";
import { CutAtEnd } from "@/app/_ui/one-line";
import { PeriodMenu, type Period } from "@/app/_ui/period";
import { changeQuery } from "@/app/_ui/query";
import { costWords } from "@/app/_ui/run-words";
import { LIST_HEAD, LIST_HEAD_ROW, SortHead } from "@/app/_ui/sort-head";
import { Time } from "@/app/_ui/time";
import { useFollowingInput } from "@/app/_ui/use-following-input";
import { useKeys } from "@/app/_ui/use-keys";
import { COVERING_LINK, LINKED_ROW, TWO_LINES_ON_PHONE, useRowKeys } from "@/app/_ui/use-row-keys";
import type { GroupView } from "@/lib/features/threads/view";

export const REFRESH_MS = 10_000;

/** What the lists of threads and of end users take from the address, as their API's query. */
export function useGroupQuery(period: Period | null): Record<string, string | null | undefined> {
  const query = useSearchParams();
  return { since: period?.since, until: period?.until, sort: query.get("sort"), cursor: query.get("cursor") };
}

interface GroupActionsProps {
  period: Period | null;
  noun: string;
  /** The page has a `FindBox`. */
  canFind: boolean;
}

export function GroupActions({ period, noun, canFind }: GroupActionsProps): ReactElement {
  return (
    <>
      <PeriodMenu period={period} />
      <KeysDialog
        keys={[
          [`Next or previous ${noun}`, "J", "K", "↓", "↑"],
          ["Open it", "Enter"],
          ...(canFind ? [["Find one", "/"] as const] : []),
        ]}
      />
    </>
  );
}

/** Sets one exact value in the address. */
export function FindBox({ name, label }: { name: string; label: string }): ReactElement {
  const sought = useSearchParams().get(name) ?? "";
  const input = useFollowingInput(sought);
  useKeys({ "/": () => input.current?.select() });
  const find = (): void => changeQuery({ [name]: input.current?.value.trim() || null, cursor: null });
  return (
    <form role="search" action={find} className="relative flex w-72 items-center max-sm:w-full">
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-faint" />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={1000}
        defaultValue={sought}
        onChange={({ target }) => target.value === "" && find()}
        className="w-full pl-8"
      />
    </form>
  );
}

interface GroupTableProps<Group> {
  label: string;
  heading: string;
  groups: readonly Group[];
  costMayBeHigh: boolean | undefined;
  link: (group: Group) => { href: string; name: string; aside?: string };
  more?: readonly { heading: string; cell: (group: Group) => ReactNode }[];
}

export function GroupTable<Group extends GroupView>({
  label,
  heading,
  groups,
  costMayBeHigh,
  link,
  more = [],
}: GroupTableProps<Group>): ReactElement {
  const sorted = useSearchParams().get("sort") || "last";
  const hasCost = groups.some(({ cost_usd }) => cost_usd !== undefined);
  const head = (sort: string, words: string, className: string): ReactElement => (
    <SortHead
      order={sort === sorted ? "desc" : undefined}
      onSort={() => changeQuery({ sort, cursor: null })}
      className={`text-right ${className}`}
    >
      {words}
    </SortHead>
  );
  return (
    <table aria-label={label} className="w-full table-fixed text-left">
      {costMayBeHigh && (
        <caption className="border-b px-4 py-2 text-left text-xs text-faint max-sm:hidden">
          Costs here may be too high: some runs of this project have unreported cached tokens or an unknown discount.
        </caption>
      )}
      <thead className={LIST_HEAD}>
        <tr className={LIST_HEAD_ROW}>
          <th className="pl-4!">{heading}</th>
          {more.map((column) => (
            <th key={column.heading} className="w-48 max-lg:hidden">
              {column.heading}
            </th>
          ))}
          {head("runs", "Runs", "w-16 sm:w-20")}
          {head("failed", "Failed", "w-20 max-sm:pr-4!")}
          {hasCost && head("cost", "Cost", "w-24 max-sm:hidden")}
          {head("last", "Last activity", "w-36 pr-4! max-sm:hidden")}
        </tr>
      </thead>
      <tbody {...useRowKeys()}>
        {groups.map((group) => {
          const { href, name, aside } = link(group);
          return (
            <tr key={group.id} className={LINKED_ROW}>
              <td className="pl-4! max-sm:py-1.5">
                <div className="flex items-center gap-2">
                  <Link href={href} prefetch={false} className={`${COVERING_LINK} ${TWO_LINES_ON_PHONE}`}>
                    <CutAtEnd from="sm">{name}</CutAtEnd>
                  </Link>
                  <span className="min-w-0 flex-1 basis-0 truncate font-mono text-xs text-faint max-sm:hidden">
                    <CutAtEnd>{aside}</CutAtEnd>
                  </span>
                </div>
                <p className="truncate text-xs text-faint sm:hidden">
                  <Time at={group.last_at} format="short" />
                  {aside && <span className="ml-2 font-mono">{aside}</span>}
                </p>
              </td>
              {more.map((column) => (
                <td key={column.heading} className="max-lg:hidden">
                  <CutAtEnd>{column.cell(group)}</CutAtEnd>
                </td>
              ))}
              <td className="text-right tabular-nums">{formatCount(group.runs)}</td>
              <td className={`text-right tabular-nums max-sm:pr-4! ${group.failed > 0 ? "text-bad" : ""}`}>
                {formatCount(group.failed)}
              </td>
              {hasCost && (
                <td className="text-right tabular-nums max-sm:hidden">
                  {costWords(group.cost_usd, group.cost_is_partial)}
                </td>
              )}
              <td className="pr-4! text-right max-sm:hidden">
                <Time at={group.last_at} format="short" />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
