"use client";

import clsx from "clsx";
import { ArrowUp, ChevronRight, SearchX } from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { useFilterAddress } from "@/app/_filter/address";
import { FIELDS, fieldsIn, without } from "@/app/_filter/fields";
import { FilterBar } from "@/app/_filter/filter-bar";
import { Badge } from "@/app/_ui/badge";
import { Button, ButtonLink } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { plural } from "@/app/_ui/format";
import { KeysDialog, type KeyList } from "@/app/_ui/keys-dialog";
import { useRememberList } from "@/app/_ui/last-list";
import { LevelBadge } from "@/app/_ui/level-badge";
import { ListPane } from "@/app/_ui/list-pane";
import { LoadFailed } from "@/app/_ui/load-failed";
import { Notice } from "@/app/_ui/notice";
import { withQuery } from "@/app/_ui/paths";
import { ScanProgress } from "@/app/_ui/scan";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { LIST_SCROLLER } from "@/app/_ui/sort-head";
import { useRead } from "@/app/_ui/use-read";
import { reaches } from "@/lib/levels/level";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import type { RunPage } from "@/lib/reader/run-view";
import type { ListAddress } from "./address";
import { CompareBar } from "./compare-bar";
import { FirstRun } from "./first-run";
import { ImportDialog } from "./import-archive";
import { LevelNote } from "./level-note";
import { ColumnsMenu, DownloadMenu, SortMenu } from "./list-menus";
import { ReviewButton } from "./review-button";
import { RunTable } from "./run-table";
import { SearchBox } from "./search-box";
import { useColumns } from "./use-columns";
import { useImport } from "./use-import";
import { useHeldRuns } from "./use-held-runs";
import { useLivePage } from "./use-live-page";
import { ViewsMenu } from "./views-menu";

const KEYS: KeyList = [
  ["Search", "/"],
  ["Add a filter", "F"],
  ["Next or previous run", "J", "K", "↓", "↑"],
  ["Open the run", "Enter"],
  ["Review these runs one by one", "R"],
  ["Choose the run for comparing", "X"],
  ["Compare the two chosen", "C"],
  ["Choose none", "Esc"],
];

interface RunListProps {
  /** Null where finding it takes long, which the page then shows the progress of. */
  first: RunPage | null;
  /** The names of the scores that the reader can sort by. */
  scores: readonly string[];
  address: ListAddress;
  /** The projects that the list covers. */
  projects: readonly ShellProject[];
  hidden: HiddenFilters;
  /** A run that is chosen from the start, as project/id. */
  compared?: string;
  /** The list is empty, but for traces with no AI in them. */
  hasOnlyOther: boolean;
  rememberedColumns: readonly string[] | null;
}

function Pages({ address, next }: { address: ListAddress; next: string | null }): ReactElement | null {
  if (next === null && address.cursor === undefined) return null;
  const isNewestFirst = (address.sort ?? "time") === "time" && address.order !== "asc";
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2 p-4">
      {address.cursor !== undefined && (
        <ButtonLink prefetch={false} href={withQuery("/", { ...address, cursor: null })}>
          {isNewestFirst ? "Newest runs" : "First page"}
        </ButtonLink>
      )}
      {next !== null && (
        <ButtonLink prefetch={false} href={withQuery("/", { ...address, cursor: next })}>
          {isNewestFirst ? "Older runs" : "Next page"} <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}

export function RunList({
  first,
  scores,
  address: shown,
  projects,
  hidden,
  compared,
  hasOnlyOther,
  rememberedColumns,
}: RunListProps): ReactElement {
  const [address, change, isLoading] = useFilterAddress("/", shown);
  const url = withQuery("/api/runs", shown);
  const scan = useRead<RunPage>(first === null ? url : null);
  const found = first ?? (scan.loading ? undefined : scan.value);
  const live = useLivePage(url, found);
  const { page, connected } = live;
  const { runs, waiting, hold } = useHeldRuns(url, shown, live);
  useRememberList(withQuery("/", shown));
  const columns = useColumns({ projects, hidden, remembered: rememberedColumns, hasScores: scores.length > 0 });
  const importer = useImport();
  const [chosen, setChosen] = useState(compared === undefined ? [] : [compared]);

  const list = useRef<HTMLDivElement>(null);
  const [level, ...otherLevels] = new Set(projects.map((project) => project.level));
  const writable = projects.filter(({ level }) => level === "bodies").map(({ name }) => name);
  const hasUsage = projects.some(({ level }) => reaches(level, "usage"));
  const isNarrowed = (shown.q ?? shown.cursor ?? shown.starred) !== undefined || fieldsIn(shown).length > 0;
  const hasNoRuns = found !== undefined && runs.length === 0 && !isNarrowed;
  return (
    <div className="relative flex h-full flex-col">
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2">
        <div className="mr-2 flex h-8 items-center gap-2">
          <h1 className="text-lg font-semibold tracking-tight">Runs</h1>
          {level && otherLevels.length === 0 && <LevelBadge level={level} />}
        </div>
        {!hasNoRuns && (
          <div className="flex min-w-0 flex-1 flex-wrap items-center gap-2 max-lg:order-last max-lg:basis-full">
            <SearchBox
              q={address.q ?? ""}
              placeholder={writable.length > 0 ? "Search any words or an id" : "Search names or an id"}
              busy={isLoading}
              onSearch={(q) => change({ q: q || undefined })}
              onLeave={() => list.current?.querySelector<HTMLElement>("tbody a")?.focus()}
            />
            <FilterBar address={address} hidden={hidden} onChange={change} />
          </div>
        )}
        <div className="ml-auto flex flex-wrap items-center justify-end gap-1.5 sm:gap-2">
          <span role="status" className="flex">
            {!connected && <Badge tone="warn">Reconnecting</Badge>}
          </span>
          {!hasNoRuns && <ViewsMenu address={shown} projects={projects.map(({ name }) => name)} columns={columns} />}
          {runs.length > 0 && <ReviewButton address={shown} />}
          {!hasNoRuns && <SortMenu address={address} hasUsage={hasUsage} scores={scores} onChange={change} />}
          {!hasNoRuns && <ColumnsMenu columns={columns} />}
          {!hasNoRuns && <DownloadMenu address={shown} />}
          {writable.length > 0 && <ImportDialog projects={writable} importer={importer} hasButton={!hasNoRuns} />}
          <KeysDialog keys={KEYS} />
        </div>
      </div>
      {!hasNoRuns && <LevelNote address={shown} hidden={hidden} projects={projects} />}
      <div ref={list} className="relative min-h-0 flex-1">
        <ListPane
          cursor={shown.cursor}
          order={url}
          aria-busy={isLoading}
          className={clsx(LIST_SCROLLER, "h-full", chosen.length > 0 && "scroll-pb-16 pb-16")}
        >
          {hasNoRuns && hasOnlyOther && (
            <Notice
              className="m-4"
              action={
                <Button size="sm" onClick={() => change({ include: "other" })}>
                  Show them
                </Button>
              }
            >
              Traces are arriving, but none has a model call or an agent in it, so they are not listed.
            </Notice>
          )}
          {hasNoRuns && <FirstRun projects={projects} writable={writable} importer={importer} />}
          {found === undefined &&
            (scan.error === null ? (
              <ScanProgress progress={scan.progress} />
            ) : (
              <LoadFailed error={scan.error} retry={scan.retry} className="m-4" />
            ))}
          {found !== undefined && runs.length === 0 && isNarrowed && (
            <EmptyState
              icon={SearchX}
              title="No run matches"
              actions={
                <Button onClick={() => change({ ...without(FIELDS), q: undefined, starred: undefined })}>
                  Clear the search and filters
                </Button>
              }
            >
              {shown.q === undefined
                ? shown.starred
                  ? "Star a run on its page, and it is listed here."
                  : "Take a filter away, or widen the time."
                : "A run must have every word. The start of a word is enough, and case and accents do not matter."}
            </EmptyState>
          )}
          {runs.length > 0 && (
            <RunTable
              runs={runs}
              columns={columns}
              address={shown}
              chosen={chosen}
              onChange={change}
              onChoose={(key) =>
                setChosen(chosen.includes(key) ? chosen.filter((each) => each !== key) : [...chosen.slice(0, 1), key])
              }
              onPointer={hold}
            />
          )}
          <Pages address={shown} next={page.next_cursor} />
        </ListPane>
        {waiting > 0 && (
          <Button
            size="sm"
            variant="primary"
            icon={ArrowUp}
            className="absolute top-0.5 left-1/2 z-20 -translate-x-1/2"
            onClick={() => hold(false)}
          >
            {plural(waiting, "new run")}
          </Button>
        )}
      </div>
      {chosen.length > 0 && <CompareBar chosen={chosen} onClear={() => setChosen([])} />}
    </div>
  );
}
