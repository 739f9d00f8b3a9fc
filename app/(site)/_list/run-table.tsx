import clsx from "clsx";
import type { CSSProperties, ReactElement, ReactNode } from "react";
import { UNKNOWN } from "@/app/_ui/format";
import { runKey } from "@/app/_ui/paths";
import { titleOf } from "@/app/_ui/run-words";
import { LIST_HEAD, LIST_HEAD_ROW, SortHead } from "@/app/_ui/sort-head";
import { statusDoubtOf } from "@/app/_ui/doubt-note";
import { CutAtEnd } from "@/app/_ui/one-line";
import { StatusMark } from "@/app/_ui/status-mark";
import { useKeys } from "@/app/_ui/use-keys";
import { LINKED_ROW, useRowKeys } from "@/app/_ui/use-row-keys";
import type { ListedRun } from "@/lib/reader/run-view";
import type { ChangeList, ListAddress } from "./address";
import { BEGAN, COLUMNS, type Column, type ColumnName } from "./columns";
import { RunCell } from "./run-cell";
import type { Columns } from "./use-columns";

const CHOICE = "w-9 p-0!";
const STATUS = "w-28 pl-0! max-lg:w-6";

/** In rem: the tick, the status, and the least that a title is given before the table scrolls sideways. */
const FIXED_WIDTH = 2.25 + 7 + 16;

/** Which of the default columns give way to the titles, which are what a reader looks for. */
const GIVES_WAY: Partial<Record<ColumnName, string>> = {
  project: "max-xl:hidden",
  agent: "max-lg:hidden",
  scores: "max-lg:hidden",
  models: "max-xl:hidden",
  steps: "max-xl:hidden max-2xl:in-data-crowded:hidden",
  tokens: "max-md:hidden",
  cost: "max-md:hidden",
};

type Placed = Column & { className: string };

function placed({ shown, isDefault }: Columns): Placed[] {
  const look = ({ isFigure }: Column): string | undefined => (isFigure ? "text-right tabular-nums" : undefined);
  return [
    ...shown.map((name) => ({
      ...COLUMNS[name],
      className: clsx("w-(--width) max-sm:hidden", look(COLUMNS[name]), isDefault && GIVES_WAY[name]),
    })),
    { ...BEGAN, className: clsx("w-(--width) pr-4! max-sm:w-28 max-sm:text-xs", look(BEGAN)) },
  ];
}

function widthOf(rem: number): CSSProperties {
  return { "--width": `${rem}rem` } as CSSProperties;
}

function contentOf({ cell }: Column, run: ListedRun, address: ListAddress): ReactNode {
  const content = cell(run, address);
  if (content !== undefined) return <CutAtEnd>{content ?? UNKNOWN}</CutAtEnd>;
  return (
    <span title={`Hidden at the ${run.level} level`} className="text-xs text-faint">
      hidden
    </span>
  );
}

interface Sorting {
  address: ListAddress;
  onChange: ChangeList;
}

function Head({ column, address, onChange }: Sorting & { column: Placed }): ReactElement {
  const { sort, head, label, className, width } = column;
  const look = { className, style: widthOf(width), children: head ?? label };
  if (sort === undefined) return <th {...look} />;
  const order = (address.sort ?? "time") !== sort ? undefined : address.order === "asc" ? "asc" : "desc";
  const next = { sort: sort === "time" ? undefined : sort, order: order === "desc" ? "asc" : undefined };
  return <SortHead {...look} order={order} onSort={() => onChange(next)} />;
}

interface RunTableProps extends Sorting {
  runs: readonly ListedRun[];
  columns: Columns;
  /** The runs to compare, each as project/id. */
  chosen: readonly string[];
  onChoose: (key: string) => void;
  onPointer: (isOver: boolean) => void;
}

export function RunTable({ runs, columns, chosen, onChoose, onPointer, ...sorting }: RunTableProps): ReactElement {
  const cells = placed(columns);
  const rowKeys = useRowKeys();
  useKeys({ x: () => document.activeElement?.closest("tr")?.querySelector("input")?.click() });
  return (
    <table
      aria-label="Runs"
      data-crowded={(columns.shown.includes("project") && columns.shown.includes("agent")) || undefined}
      style={widthOf(cells.reduce((sum, { width }) => sum + width, FIXED_WIDTH))}
      className={clsx("w-full table-fixed text-left", !columns.isDefault && "sm:min-w-(--width)")}
    >
      <thead className={LIST_HEAD}>
        <tr className={LIST_HEAD_ROW}>
          <th className={CHOICE}>
            <span className="sr-only">Compare</span>
          </th>
          <th className={STATUS}>
            <span className="max-lg:sr-only">Status</span>
          </th>
          <th>Run</th>
          {cells.map((column) => (
            <Head key={column.label} column={column} {...sorting} />
          ))}
        </tr>
      </thead>
      <tbody
        {...rowKeys}
        onPointerMove={({ pointerType }) => pointerType === "mouse" && onPointer(true)}
        onPointerLeave={() => onPointer(false)}
      >
        {runs.map((run) => (
          <tr key={runKey(run)} data-run={runKey(run)} className={LINKED_ROW}>
            <td className={CHOICE}>
              <label className="relative z-1 grid h-8 cursor-pointer place-items-center pl-1">
                <input
                  type="checkbox"
                  aria-label={`Compare ${titleOf(run)}`}
                  checked={chosen.includes(runKey(run))}
                  onChange={() => onChoose(runKey(run))}
                  className="size-3.5 cursor-pointer accent-accent-solid opacity-40 in-[tr:hover]:opacity-100 checked:opacity-100 focus-visible:opacity-100"
                />
              </label>
            </td>
            <td className={clsx(STATUS, "max-lg:text-clip! max-lg:[&_span_span]:sr-only")}>
              <StatusMark status={run.status} doubt={statusDoubtOf(run)} />
            </td>
            <td className="py-1.5">
              <RunCell run={run} q={sorting.address.q} hasPath={columns.shown.includes("path")} />
            </td>
            {cells.map((column) => (
              <td key={column.label} className={column.className}>
                {contentOf(column, run, sorting.address)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
