import clsx from "clsx";
import type { ReactElement } from "react";
import { CopyButton } from "./copy-button";

export function CodeBlock({
  code,
  title,
  className,
}: {
  code: string;
  title?: string;
  className?: string;
}): ReactElement {
  return (
    <div className={clsx("relative min-w-0 rounded-lg border bg-sunken", className)}>
      {title && <div className="flex h-9 items-center border-b px-3 text-xs font-medium text-faint">{title}</div>}
      <pre className="py-2 pr-10 pl-3 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{code}</pre>
      <CopyButton text={code} className="absolute top-1 right-1" />
    </div>
  );
}

export function Code({ children }: { children: string }): ReactElement {
  return <code className="rounded bg-hover px-1 py-px font-mono text-xs text-ink">{children}</code>;
}
