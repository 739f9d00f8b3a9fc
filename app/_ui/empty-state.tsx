import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  heading?: "h1" | "h2";
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  heading: Heading = "h2",
  actions,
  children,
}: EmptyStateProps): ReactElement {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-6 py-14 text-center">
      <span className="grid size-10 place-items-center rounded-xl border bg-raised text-faint shadow-control">
        <Icon className="size-5" />
      </span>
      <Heading className="mt-4 text-base font-semibold">{title}</Heading>
      {children && <div className="mt-1 text-balance text-muted">{children}</div>}
      {actions && <div className="mt-5 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
