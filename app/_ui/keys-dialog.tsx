"use client";

import { Keyboard } from "lucide-react";
import { useState, type ReactElement } from "react";
import { Kbd } from "./badge";
import { IconButton } from "./button";
import { Dialog } from "./dialog";
import { useKeys } from "./use-keys";

export type KeyList = readonly (readonly [does: string, ...keys: string[]])[];

/** A button, and the `?` key, that list a page's shortcuts. */
export function KeysDialog({ keys }: { keys: KeyList }): ReactElement {
  const [open, setOpen] = useState(false);
  useKeys({ "?": () => setOpen(true) });
  const trigger = <IconButton icon={Keyboard} label="Keyboard shortcuts" className="max-md:hidden" />;
  return (
    <Dialog title="Keyboard shortcuts" trigger={trigger} open={open} onOpenChange={setOpen}>
      <dl className="flex flex-col gap-2">
        {[...keys, ["Show this list", "?"]].map(([does, ...pressed]) => (
          <div key={does} className="flex items-center justify-between gap-4">
            <dt className="text-muted">{does}</dt>
            <dd className="flex gap-1">
              {pressed.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
