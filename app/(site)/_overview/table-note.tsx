import { Download } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { buttonClass } from "@/app/_ui/button";
import { downloadLink, type Selection } from "./selection";

/** What a table counts, and its download. */
export function TableNote({
  selection,
  by,
  children,
}: {
  selection: Selection;
  by: string;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="flex items-start justify-between gap-x-4 gap-y-2 max-sm:flex-col">
      <p className="pt-1.5 text-xs text-faint">{children} Percentiles are within 5%.</p>
      <a href={downloadLink(selection, by)} download className={buttonClass({ size: "sm" })}>
        <Download /> Download CSV
      </a>
    </div>
  );
}
