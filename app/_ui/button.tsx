import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactElement } from "react";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "bg-accent-solid text-white shadow-control hover:brightness-95",
  secondary: "border border-line-strong bg-raised text-ink shadow-control hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent",
  danger: "bg-bad-solid text-white shadow-control hover:brightness-95",
};
const SIZES = { sm: "h-7 gap-1.5 px-2.5 text-xs", md: "h-8 gap-2 px-3 text-sm", square: "size-7" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

/** For an element that must look like a button, such as a download link. */
export function buttonClass({ variant = "secondary", size = "md", className }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap select-none",
    "aria-disabled:cursor-default aria-disabled:opacity-50 [&_svg]:size-3.5 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

type ButtonProps = Omit<ComponentProps<"button">, "aria-disabled"> & Look & { icon?: LucideIcon; busy?: boolean };

/** While it is `busy` or `disabled` it does nothing, but keeps the focus, which the browser's own `disabled` would drop. */
export function Button(props: ButtonProps): ReactElement {
  const { variant, size, className, icon: Icon, busy, disabled, children, ...rest } = props;
  const isHeld = busy || disabled;
  return (
    <button
      type="button"
      {...rest}
      aria-disabled={isHeld || undefined}
      onClick={isHeld ? (event) => event.preventDefault() : rest.onClick}
      className={buttonClass({ variant, size, className })}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, className, ...rest }: ComponentProps<typeof Link> & Look): ReactElement {
  return <Link {...rest} className={buttonClass({ variant, size, className })} />;
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <Tooltip content={label}>
      <Button variant="ghost" size="square" aria-label={label} {...rest} />
    </Tooltip>
  );
}
