"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { useEffectEvent, useLayoutEffect, useRef, type ReactElement, type ReactNode } from "react";
import { buttonClass } from "./button";

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** The button that opens it. Leave it out to drive the dialog with `open`. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  wide?: boolean;
  children: ReactNode;
}

/** Comes before a field's `autoFocus`, after which Radix does not call `onOpenAutoFocus`. */
function Opening({ onOpen }: { onOpen: () => void }): null {
  const open = useEffectEvent(onOpen);
  useLayoutEffect(() => open(), []);
  return null;
}

/** A click outside does not close it once something is typed in it, or while it holds something marked `data-shown-once`. */
export function Dialog({ title, description, trigger, wide, children, ...state }: DialogProps): ReactElement {
  const content = useRef<HTMLDivElement>(null);
  // A key can open it from anywhere, and Radix would give the focus back to the trigger, or to nothing.
  const opener = useRef<Element | null>(null);
  const hasInput = useRef(false);
  function begin(): void {
    // A menu's item is gone by the time the dialog closes, so the menu's button stands for it.
    const menuButton = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
    opener.current = menuButton ? document.getElementById(menuButton) : document.activeElement;
    hasInput.current = false;
  }
  function keepOpen(event: Event): void {
    if (hasInput.current || content.current?.querySelector("[data-shown-once]")) event.preventDefault();
  }
  function returnFocus(event: Event): void {
    const before = opener.current;
    opener.current = null;
    if (!(before instanceof HTMLElement) || before === document.body || !before.isConnected) return;
    event.preventDefault();
    before.focus();
  }
  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Primitive.Content
          ref={content}
          onCloseAutoFocus={returnFocus}
          onInput={() => void (hasInput.current = true)}
          onInteractOutside={keepOpen}
          {...(description ? {} : { "aria-describedby": undefined })}
          className={clsx(
            "floating fixed inset-x-3 top-[10dvh] mx-auto max-h-[80dvh] overflow-y-auto p-5 outline-none",
            wide ? "max-w-2xl" : "max-w-md",
          )}
        >
          <Opening onOpen={begin} />
          <Primitive.Title className="pr-8 text-lg font-semibold wrap-anywhere">{title}</Primitive.Title>
          {description && (
            <Primitive.Description className="mt-1 wrap-anywhere text-muted">{description}</Primitive.Description>
          )}
          <div className="mt-4">{children}</div>
          <Primitive.Close
            aria-label="Close"
            className={buttonClass({ variant: "ghost", size: "square", className: "absolute top-4 right-4" })}
          >
            <X />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** The last row of a dialog: Cancel, then the given buttons. */
export function DialogActions({
  cancel = "Cancel",
  children,
}: {
  cancel?: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <div className="mt-5 flex justify-end gap-2">
      <Primitive.Close className={buttonClass()}>{cancel}</Primitive.Close>
      {children}
    </div>
  );
}
