import { EyeOff } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

/** A strip above a list, which says what the level hides in it. */
export function HiddenNote({ children }: { children: ReactNode }): ReactElement {
  return (
    <p role="note" className="flex shrink-0 gap-2 border-b bg-sunken px-4 py-1.5 text-xs text-faint">
      <EyeOff className="mt-px size-3.5 shrink-0" />
      {children}
    </p>
  );
}
