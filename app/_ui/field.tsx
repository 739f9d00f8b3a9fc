"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { createContext, use, useId, type ComponentProps, type ReactElement, type ReactNode } from "react";

const CONTROL =
  "rounded-md border border-line-strong bg-surface text-ink shadow-control placeholder:text-faint " +
  "focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-bad";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  className?: string;
  children: ReactNode;
}

/** Labels the one Input, Textarea or Select inside it. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactElement {
  const id = useId();
  const note = error || hint;
  return (
    <div className={clsx("flex flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": Boolean(error) }}>
        {children}
      </FieldContext>
      {note && (
        <p
          id={`${id}-note`}
          role={error ? "alert" : undefined}
          className={clsx("text-xs", error ? "text-bad" : "text-faint")}
        >
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">): ReactElement {
  return <input {...use(FieldContext)} {...rest} className={clsx(CONTROL, "h-8 min-w-0 px-2.5", className)} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactElement {
  return <textarea rows={4} {...use(FieldContext)} {...rest} className={clsx(CONTROL, "px-2.5 py-1.5", className)} />;
}

/** The browser's own select, which suits phones and plain forms. Its children are `<option>`s. */
export function Select({
  className,
  compact,
  ...rest
}: ComponentProps<"select"> & { compact?: boolean }): ReactElement {
  return (
    <span className={clsx("relative inline-flex items-center", className)}>
      <select
        {...use(FieldContext)}
        {...rest}
        className={clsx(CONTROL, "w-full appearance-none truncate pr-7 pl-2.5", compact ? "h-7 text-xs" : "h-8")}
      />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-faint" />
    </span>
  );
}

export function Checkbox({
  label,
  hint,
  className,
  ...rest
}: ComponentProps<"input"> & { label: ReactNode; hint?: ReactNode }): ReactElement {
  return (
    <label className={clsx("flex items-start gap-2", className)}>
      <input type="checkbox" {...rest} className="mt-0.5 size-4 shrink-0 accent-accent-solid" />
      <span>
        {label}
        {hint && <span className="block text-xs text-faint">{hint}</span>}
      </span>
    </label>
  );
}
