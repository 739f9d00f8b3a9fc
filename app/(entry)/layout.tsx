import type { ReactElement, ReactNode } from "react";
import { Logo } from "../_ui/logo";

export default function EntryLayout({ children }: { children: ReactNode }): ReactElement {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 px-4 pt-[16vh] outline-none">
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-surface p-6 shadow-control">
        {children}
      </div>
    </main>
  );
}
