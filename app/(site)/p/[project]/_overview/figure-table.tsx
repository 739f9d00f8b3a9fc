import { ChartColumn } from "lucide-react";
import Link from "next/link";
import type { ReactElement } from "react";
import { IconButton } from "@/app/_ui/button";
import { formatCount, formatDuration } from "@/app/_ui/format";
import { costWords } from "@/app/_ui/run-words";
import { Table, Td, Th } from "@/app/_ui/table";
import type { ShownFigures } from "@/lib/features/overview/view";
import type { ListLink } from "./chart";
import { failureRate, tokenWords } from "./measures";

export interface FigureRow extends ShownFigures {
  name: string;
  /** Null for the row of the unnamed, which no filter finds. */
  filters: Record<string, string | undefined> | null;
}

interface FigureTableProps {
  heading: string;
  rows: readonly FigureRow[];
  hasUsage: boolean;
  listLink: ListLink;
  /** The name that the charts are narrowed to, and a way to change that. */
  charted?: string | null;
  onChart?: (name: string | null) => void;
}

export function FigureTable({ heading, rows, hasUsage, listLink, charted, onChart }: FigureTableProps): ReactElement {
  const most = Math.max(...rows.map(({ runs }) => runs));
  return (
    <Table label={`Runs by ${heading.toLowerCase()}`}>
      <thead>
        <tr>
          <Th>{heading}</Th>
          {["Runs", "Failed", "p50", "p95", ...(hasUsage ? ["Tokens", "Cost"] : [])].map((name) => (
            <Th key={name} numeric>
              {name}
            </Th>
          ))}
          {onChart && (
            <Th className="w-10">
              <span className="sr-only">Chart</span>
            </Th>
          )}
        </tr>
      </thead>
      <tbody className="text-muted">
        {rows.map(({ name, filters, ...figures }, at) => (
          <tr key={at} className="hover:bg-sunken">
            <Td className="whitespace-nowrap">
              {filters === null ? (
                <span className="italic">{name}</span>
              ) : (
                <Link
                  href={listLink(filters)}
                  prefetch={false}
                  className="block max-w-80 truncate font-medium text-ink hover:underline"
                >
                  {name}
                </Link>
              )}
            </Td>
            <Td numeric>
              <span className="flex items-center justify-end gap-3">
                {formatCount(figures.runs)}
                <span aria-hidden className="h-1.5 w-24 rounded-full bg-hover max-md:hidden">
                  <span
                    className="block h-full rounded-full bg-accent-solid"
                    style={{ width: `${(100 * figures.runs) / most}%` }}
                  />
                </span>
              </span>
            </Td>
            <Td numeric>
              {figures.failed === 0 ? (
                0
              ) : filters === null ? (
                <span className="text-bad">
                  {formatCount(figures.failed)} ({failureRate(figures)})
                </span>
              ) : (
                <Link
                  href={listLink({ ...filters, status: "failed" })}
                  prefetch={false}
                  className="text-bad hover:underline"
                >
                  {formatCount(figures.failed)} ({failureRate(figures)})
                </Link>
              )}
            </Td>
            <Td numeric>{formatDuration(figures.p50_ms)}</Td>
            <Td numeric>{formatDuration(figures.p95_ms)}</Td>
            {hasUsage && <Td numeric>{tokenWords(figures)}</Td>}
            {hasUsage && <Td numeric>{costWords(figures.cost_usd, figures.cost_is_partial)}</Td>}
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
        ))}
      </tbody>
    </Table>
  );
}
