"use client";

import { useState, type ComponentProps, type FormEvent, type ReactElement, type ReactNode } from "react";
import { Button } from "../_ui/button";
import { CodeBlock } from "../_ui/code-block";
import { Dialog, DialogActions } from "../_ui/dialog";
import { Notice } from "../_ui/notice";
import { useAction } from "../_ui/use-action";

export type Values = Record<string, string | undefined>;

export function valuesOf(event: FormEvent<HTMLFormElement>): Values {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget)) as Values;
}

/** The items of a field that takes several, however they were separated. */
export function listIn(text = ""): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

interface FormProps {
  submit: string;
  danger?: boolean;
  /** What it returns takes the form's place. With nothing, the dialog closes. */
  onSubmit: (values: Values) => Promise<ReactElement | undefined>;
  children?: ReactNode;
}

/** Enter sends a form from any field, and on a small screen its end is then out of sight. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Form({ submit, danger, onSubmit, onDone, children }: FormProps & { onDone: () => void }): ReactElement {
  const [result, setResult] = useState<ReactElement>();
  const action = useAction(async (event: FormEvent<HTMLFormElement>) => {
    // React passes the event of a dialog inside this one up through the portal.
    event.stopPropagation();
    const shown = await onSubmit(valuesOf(event));
    if (shown === undefined) onDone();
    else setResult(shown);
  });
  if (result !== undefined) {
    return (
      <>
        <div role="status" data-shown-once className="flex flex-col gap-3">
          {result}
        </div>
        <DialogActions cancel="Done" />
      </>
    );
  }
  return (
    <form method="post" onSubmit={action.run}>
      <div className="flex flex-col gap-4">
        {children}
        {action.error && (
          <div ref={bringIntoView}>
            <Notice tone="bad">{action.error}</Notice>
          </div>
        )}
      </div>
      <DialogActions>
        <Button type="submit" variant={danger ? "danger" : "primary"} busy={action.busy}>
          {submit}
        </Button>
      </DialogActions>
    </form>
  );
}

type FormDialogProps = FormProps &
  Pick<ComponentProps<typeof Dialog>, "title" | "description" | "trigger" | "wide"> & { onClose?: () => void };

/** With no trigger it is open from the start, for a dialog that a menu opens. */
export function FormDialog({ title, description, trigger, wide, onClose, ...form }: FormDialogProps): ReactElement {
  const [open, setOpen] = useState(trigger === undefined);
  function show(isOpen: boolean): void {
    setOpen(isOpen);
    if (!isOpen) onClose?.();
  }
  return (
    <Dialog title={title} description={description} trigger={trigger} wide={wide} open={open} onOpenChange={show}>
      <Form {...form} onDone={() => show(false)} />
    </Dialog>
  );
}

export function ShownOnce({ secret, children }: { secret: string; children?: ReactNode }): ReactElement {
  return (
    <>
      <CodeBlock code={secret} />
      <p className="text-muted">Copy it now, since it is not shown again. {children}</p>
    </>
  );
}
