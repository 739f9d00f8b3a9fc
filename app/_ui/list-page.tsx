import { ChevronRight, ListEnd } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ComponentProps, ReactElement, ReactNode } from "react";
import type { Level } from "@/lib/levels/level";
import { Button } from "./button";
import { EmptyState } from "./empty-state";
import { LevelBadge } from "./level-badge";
import { ListPane } from "./list-pane";
import { LoadFailed } from "./load-failed";
import { CutAtEnd } from "./one-line";
import { Skeleton } from "./page-header";
import { changeQuery } from "./query";
import { ScanProgress } from "./scan";
import { LIST_SCROLLER } from "./sort-head";
import type { Loaded } from "./use-loaded";
import type { Read } from "./use-read";

interface ListPageProps {
  title: string;
  /** The list that this page is one entry of. */
  parent?: { label: string; href: string };
  level: Level;
  /** Beside the title, and at the far end of the bar. */
  tools?: ReactNode;
  actions?: ReactNode;
  read?: Loaded<unknown> & Partial<Read<unknown>>;
  children: ReactNode;
}

/** A bar, and below it something long that scrolls. */
export function ListPage({ title, parent, level, tools, actions, read, children }: ListPageProps): ReactElement {
  const query = useSearchParams();
  const [cursor, sort] = [query.get("cursor"), query.get("sort")];
  return (
    <div className="flex h-full flex-col">
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2">
        <div className="mr-2 flex min-h-8 min-w-0 items-center gap-2">
          {parent && (
            <>
              <Link href={parent.href} prefetch={false} className="shrink-0 text-base text-faint hover:text-ink">
                {parent.label}
              </Link>
              <ChevronRight className="-mx-0.5 size-3.5 shrink-0 text-faint" />
            </>
          )}
          <h1
            title={title}
            dir="auto"
            className="text-lg font-semibold tracking-tight wrap-anywhere max-sm:line-clamp-3 sm:truncate"
          >
            <CutAtEnd from="sm">{title}</CutAtEnd>
          </h1>
          <LevelBadge level={level} />
        </div>
        {tools && <div className="flex items-center gap-2 max-sm:order-last max-sm:basis-full">{tools}</div>}
        <div className="ml-auto flex flex-wrap items-center justify-end gap-2">{actions}</div>
      </div>
      <ListPane cursor={cursor} order={sort} aria-busy={read?.loading} className={`${LIST_SCROLLER} min-h-0 flex-1`}>
        {read?.error && <LoadFailed error={read.error} retry={read.retry} className="m-4" />}
        {read?.progress ? (
          <ScanProgress progress={read.progress} />
        ) : (
          <>
            {read?.loading && read.value === undefined && <LoadingRows />}
            {children}
          </>
        )}
      </ListPane>
    </div>
  );
}

function LoadingRows(): ReactElement {
  return (
    <div role="status" aria-label="Loading" className="appear-late flex flex-col gap-5 p-4 pt-10">
      {["w-2/5", "w-1/3", "w-1/2", "w-1/4"].map((width) => (
        <Skeleton key={width} className={`h-3.5 ${width}`} />
      ))}
    </div>
  );
}

/** An empty later page says nothing of the list, which may only have shrunk. */
export function EmptyList(props: ComponentProps<typeof EmptyState>): ReactElement {
  if (!useSearchParams().get("cursor")) return <EmptyState {...props} />;
  return (
    <EmptyState icon={ListEnd} title="The list ends before this page">
      It may have become shorter since this page was opened.
    </EmptyState>
  );
}

/** For a list whose `cursor` is in the address. */
export function Pager({ next }: { next: string | null }): ReactElement | null {
  const isLater = Boolean(useSearchParams().get("cursor"));
  if (next === null && !isLater) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2 p-4">
      {isLater && <Button onClick={() => changeQuery({ cursor: null })}>First page</Button>}
      {next !== null && (
        <Button onClick={() => changeQuery({ cursor: next })}>
          Next page <ChevronRight />
        </Button>
      )}
    </nav>
  );
}
