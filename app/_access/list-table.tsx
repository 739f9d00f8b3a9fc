import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";
import { Table, Td, Th } from "../_ui/table";

/** An empty name heads a column of buttons, and a `figure` one that is set to the right. */
type Column = string | { figure: string };

interface ListTableProps {
  label: string;
  columns: readonly (Column | false)[];
  empty: string;
  className?: string;
  children: readonly ReactNode[];
}

function nameOf(column: Column): string {
  return typeof column === "string" ? column : column.figure;
}

function Head({ column }: { column: Column }): ReactElement {
  if (column !== "") return <Th numeric={typeof column !== "string"}>{nameOf(column)}</Th>;
  return (
    <Th className="sticky right-0">
      <span className="sr-only">Actions</span>
    </Th>
  );
}

/** A table of the given rows, or a sentence if there are none. On a phone each row is a card of labelled lines. */
export function ListTable({ label, columns, empty, className, children }: ListTableProps): ReactElement {
  if (children.length === 0)
    return <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">{empty}</p>;
  const shown = columns.filter((column) => column !== false);
  const labels = Object.fromEntries(shown.map((column, at) => [`--label-${at + 1}`, JSON.stringify(nameOf(column))]));
  return (
    <Table label={label} style={labels} className={clsx("stacked", className)}>
      <thead>
        <tr>
          {shown.map((column) => (
            <Head key={nameOf(column)} column={column} />
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </Table>
  );
}

/** A row's buttons, which stay in view while a narrow table scrolls. */
export function ActionCell({ children }: { children: ReactNode }): ReactElement {
  return (
    <Td data-actions className="sticky right-0 w-0 bg-surface px-1.5! in-[[role=dialog]]:bg-raised">
      {children}
    </Td>
  );
}
