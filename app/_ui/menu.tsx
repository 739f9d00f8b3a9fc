"use client";

import clsx from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { DropdownMenu as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

const ITEM =
  "flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1 outline-none select-none " +
  "data-disabled:cursor-default data-disabled:opacity-50 data-highlighted:bg-hover [&_svg]:size-3.5 [&_svg]:shrink-0";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

/** An item may have put the focus in a box, and what is typed next must not reach the page's shortcuts. */
function leaveTakenFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactElement {
  return (
    <Primitive.Root modal={false}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={leaveTakenFocus}
          className="floating max-h-(--radix-dropdown-menu-content-available-height) max-w-80 min-w-48 overflow-y-auto p-1 outline-none"
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  href?: string;
  /** With `href`: save the reply as a file, under this name if it has none of its own. */
  download?: string;
  onSelect?: () => void;
  disabled?: boolean;
  danger?: boolean;
  className?: string;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  href,
  download,
  danger,
  className,
  children,
  ...rest
}: MenuItemProps): ReactElement {
  const content = (
    <>
      {Icon && <Icon className={danger ? undefined : "text-faint"} />}
      {children}
    </>
  );
  return (
    <Primitive.Item {...rest} asChild className={clsx(ITEM, danger && "text-bad", className)}>
      {href === undefined ? (
        <div>{content}</div>
      ) : download === undefined ? (
        <Link href={href} prefetch={false}>
          {content}
        </Link>
      ) : (
        <a href={href} download={download}>
          {content}
        </a>
      )}
    </Primitive.Item>
  );
}

interface MenuChoicesProps<Value extends string> {
  value: Value;
  choices: readonly { value: Value; label: ReactNode; hint?: string; disabled?: boolean }[];
  onChange: (value: Value) => void;
}

export function MenuChoices<Value extends string>({ value, choices, onChange }: MenuChoicesProps<Value>): ReactElement {
  return (
    <Primitive.RadioGroup value={value}>
      {choices.map((choice) => (
        <Primitive.RadioItem
          key={choice.value}
          value={choice.value}
          disabled={choice.disabled}
          onSelect={() => onChange(choice.value)}
          className={ITEM}
        >
          <span className="min-w-0 flex-1">
            {choice.label}
            {choice.hint && <span className="block text-xs text-faint">{choice.hint}</span>}
          </span>
          <Check className={clsx("text-accent", choice.value !== value && "invisible")} />
        </Primitive.RadioItem>
      ))}
    </Primitive.RadioGroup>
  );
}

interface MenuCheckProps {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

/** The menu stays open, so that several can be ticked. */
export function MenuCheck({ onChange, children, ...state }: MenuCheckProps): ReactElement {
  return (
    <Primitive.CheckboxItem
      {...state}
      onCheckedChange={onChange}
      onSelect={(event) => event.preventDefault()}
      className={ITEM}
    >
      <Check className={clsx("text-accent", !state.checked && "invisible")} />
      {children}
    </Primitive.CheckboxItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactElement {
  return <Primitive.Label className="truncate px-2 py-1 text-xs text-faint">{children}</Primitive.Label>;
}

export function MenuSeparator(): ReactElement {
  return <Primitive.Separator className="-mx-1 my-1 h-px bg-line" />;
}
