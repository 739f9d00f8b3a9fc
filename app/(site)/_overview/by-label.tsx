import { EyeOff } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactElement } from "react";
import { formatCount } from "@/app/_ui/format";
import { LoadFailed } from "@/app/_ui/load-failed";
import { Notice } from "@/app/_ui/notice";
import { Skeleton } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { changeQuery } from "@/app/_ui/query";
import { ScanProgress } from "@/app/_ui/scan";
import { useRead } from "@/app/_ui/use-read";
import type { Breakdown } from "@/lib/features/overview/view";
import { reaches } from "@/lib/levels/level";
import { scoreFilterOf } from "@/lib/reader/filter/score";
import { CHARTED } from "./choices";
import { FigureTable, type FigureRow } from "./figure-table";
import { REFRESH_MS, type Selection } from "./selection";
import { TableNote } from "./table-note";

const list = new Intl.ListFormat("en-US");

function filtersFor(by: string, name: string): FigureRow["filters"] {
  const [, kind, key = ""] = /^(metadata|score)\.(.*)$/s.exec(by) ?? [];
  if (kind === undefined) return { [by]: name };
  return { [kind]: kind === "score" ? scoreFilterOf(key, name) : `${key}=${name}` };
}

export function ByLabel({
  selection,
  by,
  heading,
  note,
}: {
  selection: Selection;
  by: string;
  heading: string;
  note: string;
}): ReactElement {
  const query = useSearchParams();
  const { value, loading, progress, error, retry } = useRead<Breakdown>(
    withQuery("/api/overview/breakdown", { ...selection.filter, by }),
    REFRESH_MS,
  );
  if (error !== null) return <LoadFailed error={error} retry={retry} />;
  if (progress !== null) return <ScanProgress progress={progress} />;
  if (value === undefined || loading) return <Skeleton className="appear-late h-40 rounded-lg" />;
  if (value.rows.length === 0)
    return <p className="py-6 text-center text-muted">No run in this period names any {heading.toLowerCase()}.</p>;

  const isCalled = by === "model" || by === "tool";
  const mayBeHidden = value.level !== "bodies" || value.hidden_in.length > 0;
  const unnamed = `${CHARTED.includes(by) ? "Unnamed" : "None"}${mayBeHidden ? " or hidden" : ""}`;
  const rows = value.rows.map(({ name, ...row }) => ({
    ...row,
    name: name ?? unnamed,
    filters: name === null ? null : filtersFor(by, name),
  }));
  return (
    <>
      {value.hidden_in.length > 0 && (
        <Notice icon={EyeOff}>
          Your level hides this in {list.format(value.hidden_in)}, so those runs count as unnamed.
        </Notice>
      )}
      <FigureTable
        heading={heading}
        rows={rows}
        of={isCalled ? "calls" : "runs"}
        hasSpend={by !== "tool" && reaches(value.level, "usage")}
        selection={selection}
        charted={query.get("by") === by ? query.get("name") : null}
        onChart={CHARTED.includes(by) ? (name) => changeQuery({ tab: by, by: name && by, name }) : undefined}
      />
      <TableNote selection={selection} by={by}>
        {value.count > rows.length &&
          `These are the commonest ${formatCount(rows.length)}, and the download has all ${formatCount(value.count)}. `}
        {note}
      </TableNote>
    </>
  );
}
