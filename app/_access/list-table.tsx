import type { ReactElement, ReactNode } from "react";
import { Table, Td, Th } from "../_ui/table";

interface ListTableProps {
  label: string;
  /** An empty name heads a column of buttons. */
  columns: readonly (string | false)[];
  empty: string;
  className?: string;
  children: readonly ReactNode[];
}

/** A table of the given rows, or a sentence if there are none. */
export function ListTable({ label, columns, empty, className, children }: ListTableProps): ReactElement {
  if (children.length === 0)
    return <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">{empty}</p>;
  return (
    <Table label={label} className={className}>
      <thead>
        <tr>
          {columns.map(
            (name) =>
              name !== false && (
                <Th key={name} className={name ? undefined : "sticky right-0"}>
                  {name || <span className="sr-only">Actions</span>}
                </Th>
              ),
          )}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </Table>
  );
}

/** A row's buttons, which stay in view while a narrow table scrolls. */
export function ActionCell({ children }: { children: ReactNode }): ReactElement {
  return (
    <Td className="sticky right-0 w-0 bg-surface px-1.5! max-sm:shadow-[inset_1px_0_var(--color-line)] in-[[role=dialog]]:bg-raised">
      {children}
    </Td>
  );
}
