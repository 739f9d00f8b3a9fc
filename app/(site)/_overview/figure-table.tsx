import { ChartColumn } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { IconButton } from "@/app/_ui/button";
import { formatCount, formatDuration, formatShare } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import { costWords } from "@/app/_ui/run-words";
import { Table, Td, Th } from "@/app/_ui/table";
import type { ModelFamily, ShownCalls, ShownFigures } from "@/lib/features/overview/view";
import { tokenWords } from "./measures";
import { listLink, type Selection } from "./selection";

export interface FigureRow extends ShownFigures, Partial<ShownCalls> {
  name: string;
  family?: ModelFamily;
  /** Null for the row of the unnamed, which no filter finds. */
  filters: Record<string, string | undefined> | null;
}

interface FigureTableProps {
  heading: string;
  rows: readonly FigureRow[];
  /** What is counted, timed and can fail. */
  of: "runs" | "calls";
  hasSpend: boolean;
  selection: Selection;
  /** The name that the charts are narrowed to, and a way to change that. */
  charted?: string | null;
  onChart?: (name: string | null) => void;
}

function countsOf(
  row: FigureRow,
  of: "runs" | "calls",
): { count: number; failed: number; times: (number | null | undefined)[] } {
  return of === "runs"
    ? { count: row.runs, failed: row.failed, times: [row.p50_ms, row.p95_ms] }
    : { count: row.calls ?? 0, failed: row.failed_calls ?? 0, times: [row.call_p50_ms, row.call_p95_ms] };
}

function Row({
  row,
  most,
  of,
  hasSpend,
  selection,
  charted,
  onChart,
}: Omit<FigureTableProps, "heading" | "rows"> & { row: FigureRow; most: number }): ReactElement {
  const { name, filters, family } = row;
  const { count, failed, times } = countsOf(row, of);
  const failures = family ? formatCount(failed) : `${formatCount(failed)} (${formatShare(failed / count)})`;
  return (
    <tr className="hover:bg-sunken">
      <Td className="whitespace-nowrap">
        {filters === null ? (
          <span className="italic">{name}</span>
        ) : (
          <Link
            href={listLink(selection, filters)}
            prefetch={false}
            className="block max-w-80 truncate font-medium text-ink hover:underline max-sm:line-clamp-2 max-sm:w-max max-sm:max-w-40 max-sm:wrap-anywhere max-sm:whitespace-normal"
          >
            <CutAtEnd from="sm">{name}</CutAtEnd>
          </Link>
        )}
      </Td>
      {of === "calls" && <Td numeric>{formatCount(row.runs)}</Td>}
      <Td numeric>
        <span className="flex items-center justify-end gap-3">
          {formatCount(count)}
          <span aria-hidden className="h-1.5 w-24 rounded-full bg-hover max-md:hidden">
            <span className="block h-full rounded-full bg-accent-solid" style={{ width: `${(100 * count) / most}%` }} />
          </span>
        </span>
      </Td>
      <Td numeric className={failed > 0 ? "text-bad" : undefined}>
        {failed === 0 ? (
          0
        ) : filters === null || of === "calls" ? (
          failures
        ) : (
          <Link
            href={listLink(selection, { ...filters, status: "failed" })}
            prefetch={false}
            className="hover:underline"
          >
            {failures}
          </Link>
        )}
        {family && (
          <span className="block text-xs text-faint">
            all {family.name}: {formatShare(family.failed_calls / family.calls)}
          </span>
        )}
      </Td>
      {times.map((ms, at) => (
        <Td key={at} numeric>
          {formatDuration(ms)}
        </Td>
      ))}
      {hasSpend && <Td numeric>{tokenWords(row)}</Td>}
      {hasSpend && <Td numeric>{costWords(row.cost_usd, row.cost_is_partial, row.cost_may_be_high)}</Td>}
      {onChart && (
        <Td className="pl-0!">
          {filters !== null && (
            <IconButton
              icon={ChartColumn}
              label={`Chart only ${name}`}
              aria-pressed={name === charted}
              onClick={() => onChart(name === charted ? null : name)}
            />
          )}
        </Td>
      )}
    </tr>
  );
}

export function FigureTable({ heading, rows, ...table }: FigureTableProps): ReactElement {
  const most = Math.max(1, ...rows.map((row) => countsOf(row, table.of).count));
  const counts = table.of === "runs" ? ["Runs", "Failed"] : ["Runs", "Calls", "Failed calls"];
  return (
    <Table label={`Runs by ${heading.toLowerCase()}`}>
      <thead>
        <tr>
          <Th>
            <span className="block max-w-40 truncate sm:max-w-80">{heading}</span>
          </Th>
          {[...counts, "p50", "p95", ...(table.hasSpend ? ["Tokens", "Cost"] : [])].map((name) => (
            <Th key={name} numeric>
              {name}
            </Th>
          ))}
          {table.onChart && (
            <Th className="w-10">
              <span className="sr-only">Chart</span>
            </Th>
          )}
        </tr>
      </thead>
      <tbody className="text-muted">
        {rows.map((row, at) => (
          <Row key={at} row={row} most={most} {...table} />
        ))}
      </tbody>
    </Table>
  );
}
