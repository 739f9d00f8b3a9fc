import type { ReactElement, ReactNode } from "react";
import { Table, Th } from "../_ui/table";

interface ListTableProps {
  label: string;
  /** An empty name heads a column of buttons. */
  columns: readonly (string | false)[];
  empty: string;
  children: readonly ReactNode[];
}

/** A table of the given rows, or a sentence if there are none. */
export function ListTable({ label, columns, empty, children }: ListTableProps): ReactElement {
  if (children.length === 0)
    return <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">{empty}</p>;
  return (
    <Table label={label}>
      <thead>
        <tr>
          {columns.map(
            (name) => name !== false && <Th key={name}>{name || <span className="sr-only">Actions</span>}</Th>,
          )}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </Table>
  );
}
