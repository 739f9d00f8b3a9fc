import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";

interface HeadingProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

/** The padded column that an ordinary page sits in. */
export function PageBody({ wide, children }: { wide?: boolean; children: ReactNode }): ReactElement {
  return (
    <div
      className={clsx("mx-auto flex w-full flex-col gap-6 px-4 py-6 sm:px-8 sm:py-8", wide ? "max-w-7xl" : "max-w-4xl")}
    >
      {children}
    </div>
  );
}

function Heading({ as: Tag, title, description, actions }: HeadingProps & { as: "h1" | "h2" }): ReactElement {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-3">
      <div className="min-w-0">
        <Tag className={clsx("font-semibold", Tag === "h1" ? "text-xl tracking-tight" : "text-base")}>{title}</Tag>
        {description && <p className="mt-0.5 max-w-2xl text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

export function PageHeader(props: HeadingProps): ReactElement {
  return <Heading as="h1" {...props} />;
}

export function Section({ children, ...heading }: HeadingProps & { children: ReactNode }): ReactElement {
  return (
    <section className="flex flex-col gap-3">
      <Heading as="h2" {...heading} />
      {children}
    </section>
  );
}

export function Card({ className, children }: { className?: string; children: ReactNode }): ReactElement {
  return <div className={clsx("rounded-lg border bg-surface p-4 shadow-control", className)}>{children}</div>;
}

export function Skeleton({ className }: { className: string }): ReactElement {
  return <div className={clsx("animate-pulse rounded bg-hover", className)} />;
}
