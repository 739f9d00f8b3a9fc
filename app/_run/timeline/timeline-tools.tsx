import { Cog, Search, ZoomIn, ZoomOut } from "lucide-react";
import { useRef, useState, type ReactElement } from "react";
import { IconButton } from "@/app/_ui/button";
import { Input, Select } from "@/app/_ui/field";
import { useKeys } from "@/app/_ui/use-keys";
import { useScene } from "../scene";
import { FILTERS } from "./filters";

function FindBox(): ReactElement {
  const { address, setAddress } = useScene();
  const input = useRef<HTMLInputElement>(null);
  // What an input method is still composing is shown, but not yet looked for.
  const [draft, setDraft] = useState<string | null>(null);
  useKeys({ "/": () => input.current?.select() });

  function find(text: string): void {
    setDraft(null);
    setAddress({ find: text || null });
  }
  return (
    <span className="relative flex max-w-56 min-w-24 flex-1 items-center max-md:max-w-none">
      <Search className="pointer-events-none absolute left-2 size-3.5 text-faint" />
      <Input
        ref={input}
        type="search"
        aria-label="Find in the run"
        placeholder="Find"
        value={draft ?? address.find ?? ""}
        onChange={({ target, nativeEvent }) =>
          ((nativeEvent as InputEvent).isComposing ? setDraft : find)(target.value)
        }
        onCompositionEnd={({ currentTarget }) => find(currentTarget.value)}
        onKeyDown={({ key, currentTarget, nativeEvent }) =>
          key === "Enter" && !nativeEvent.isComposing && currentTarget.blur()
        }
        className="h-7! w-full pl-7! text-xs"
      />
    </span>
  );
}

export function TimelineTools(): ReactElement {
  const { address, setAddress, chosen } = useScene();
  const togglePlumbing = (): void => setAddress({ plumbing: address.plumbing ? null : "1" });
  const toggleZoom = (): void => setAddress({ zoom: address.zoom ? null : (chosen?.step.id ?? null) });
  useKeys({ p: togglePlumbing, z: toggleZoom });

  return (
    <div className="flex h-10 flex-1 basis-72 items-center justify-end gap-1.5">
      <FindBox />
      <Select
        compact
        aria-label="Show"
        value={address.show ?? ""}
        onChange={({ target }) => setAddress({ show: target.value || null })}
      >
        <option value="">All steps</option>
        {[...FILTERS].map(([name, { label }]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </Select>
      <IconButton icon={Cog} label="Show plumbing" aria-pressed={Boolean(address.plumbing)} onClick={togglePlumbing} />
      <IconButton
        icon={address.zoom ? ZoomOut : ZoomIn}
        label="Zoom to the step"
        aria-pressed={Boolean(address.zoom)}
        disabled={!address.zoom && chosen === null}
        onClick={toggleZoom}
        className="-mr-1.5 -ml-1 max-md:hidden"
      />
    </div>
  );
}
