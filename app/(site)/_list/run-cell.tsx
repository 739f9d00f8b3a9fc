import { MessageSquare, Star } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { Badge } from "@/app/_ui/badge";
import { FlagBadges } from "@/app/_ui/flag-badges";
import { plural } from "@/app/_ui/format";
import { runPath } from "@/app/_ui/paths";
import { Failure, RunName } from "@/app/_ui/run-name";
import { titleOf } from "@/app/_ui/run-words";
import { ToolPath } from "@/app/_ui/tool-path";
import { COVERING_LINK, TWO_LINES_ON_PHONE } from "@/app/_ui/use-row-keys";
import { FLAG_WORDS } from "@/lib/outline/triage/flags";
import type { ListedRun, RunMatch } from "@/lib/reader/run-view";

function Snippet({ match: { text, marks } }: { match: RunMatch }): ReactElement {
  return (
    <p className="line-clamp-2 text-xs wrap-anywhere whitespace-normal">
      {marks.map(([from, to], at) => (
        <span key={from}>
          {text.slice(marks[at - 1]?.[1] ?? 0, from)}
          <mark>{text.slice(from, to)}</mark>
        </span>
      ))}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </p>
  );
}

interface RunCellProps {
  run: ListedRun;
  q: string | undefined;
  /** The path of tools has a column of its own. */
  hasPath: boolean;
}

/** What a run was, in the best words that its level has. */
export function RunCell({ run, q, hasPath }: RunCellProps): ReactElement {
  const title = titleOf(run);
  const showsPath = !run.title && run.agent !== null && !hasPath && run.tool_path.length > 0;
  return (
    <>
      <div className="flex items-center gap-2">
        <Link
          // A match too deep in a run for a snippet is left to the run page's own search.
          href={runPath(run, run.match ? { step: run.match.step } : { find: q })}
          prefetch={false}
          title={run.error ?? title}
          className={`${COVERING_LINK} ${TWO_LINES_ON_PHONE}`}
        >
          <RunName run={run} showsPath={!hasPath} from="sm" />
        </Link>
        {run.starred && (
          <Star
            role="img"
            aria-hidden={false}
            aria-label="Starred"
            className="size-3.5 shrink-0 fill-current text-warn"
          />
        )}
        {Boolean(run.open_notes) && (
          <Link
            href={runPath(run, { note: "all" })}
            prefetch={false}
            aria-label={plural(run.open_notes ?? 0, "open note")}
            className="relative z-1 flex shrink-0 items-center gap-0.5 text-xs text-accent"
          >
            <MessageSquare className="size-3.5" />
            {run.open_notes}
          </Link>
        )}
        <span className="contents max-sm:hidden">
          <FlagBadges run={run} />
        </span>
        {run.sample && <Badge>Sample</Badge>}
        {run.evidence === "broken" && <Badge tone="bad">Does not verify</Badge>}
        {showsPath && (
          <span className="min-w-0 flex-1 basis-0 truncate max-sm:hidden">
            <ToolPath run={run} />
          </span>
        )}
        {!showsPath && title === run.agent && (
          <span className="min-w-0 flex-1 basis-0 truncate font-mono text-xs text-faint">{run.id}</span>
        )}
      </div>
      {showsPath && (
        <p className="truncate text-xs sm:hidden">
          <ToolPath run={run} />
        </p>
      )}
      {run.flags.length > 0 && (
        <p className="truncate text-xs text-warn sm:hidden">
          {run.flags.map((flag) => FLAG_WORDS[flag].label).join(", ")}
        </p>
      )}
      {run.match ? <Snippet match={run.match} /> : <Failure run={run} />}
    </>
  );
}
