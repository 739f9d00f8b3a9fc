import { Command } from "cmdk";
import { useState, type FormEvent, type ReactElement, type ReactNode } from "react";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
import { withQuery } from "@/app/_ui/paths";
import { TimeZone } from "@/app/_ui/time";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { ChangeList, ListAddress } from "./address";
import { FIELDS, type FilterField } from "./fields";

const ITEM =
  "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 select-none aria-disabled:cursor-default aria-disabled:text-faint aria-selected:bg-hover";
const HOUR_MS = 3_600_000;
const RECENT_HOURS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 7 * 24, "Last 30 days": 30 * 24 };

interface PickerProps {
  label: string;
  /** Given where the list is narrowed elsewhere. */
  onType?: (text: string) => void;
  note?: string | null;
  children: ReactNode;
}

function Picker({ label, onType, note, children }: PickerProps): ReactElement {
  return (
    <Command label={label} shouldFilter={onType === undefined} loop>
      <Command.Input
        autoFocus
        placeholder={`${label}…`}
        maxLength={300}
        onValueChange={onType}
        className="h-9 w-full border-b px-3 outline-none placeholder:text-faint max-sm:text-lg"
      />
      <Command.List className="max-h-[min(25.5rem,60vh)] overflow-y-auto p-1">{children}</Command.List>
      {note && <p className="px-3 pb-2.5 text-xs text-faint">{note}</p>}
    </Command>
  );
}

export function FieldPicker({
  hasBodies,
  onPick,
}: {
  hasBodies: boolean;
  onPick: (field: FilterField) => void;
}): ReactElement {
  return (
    <Picker label="Filter by">
      {FIELDS.map((field) => (
        <Command.Item
          key={field.key}
          value={field.label}
          disabled={field.needsBodies && !hasBodies}
          onSelect={() => onPick(field)}
          className={ITEM}
        >
          <field.icon className="size-3.5 text-faint" />
          {field.label}
          {field.needsBodies && !hasBodies && <span className="ml-auto text-xs">needs bodies</span>}
        </Command.Item>
      ))}
    </Picker>
  );
}

export interface EditorProps {
  field: FilterField;
  address: ListAddress;
  onChange: ChangeList;
}

export function ValuePicker({
  field: { key, label, choices },
  address: { project, level },
  onChange,
}: EditorProps): ReactElement {
  const [typed, setTyped] = useState("");
  const url = withQuery("/api/runs/values", { field: key, project, level, containing: typed });
  const { value, loading, error } = useLoaded(choices ? null : url, (signal) =>
    api<{ values: string[] }>("GET", url, undefined, signal),
  );
  const item = (chosen: string, words: string): ReactElement => (
    <Command.Item key={chosen} value={words} onSelect={() => onChange({ [key]: chosen })} className={ITEM}>
      <span className="truncate">{words}</span>
    </Command.Item>
  );
  if (choices)
    return <Picker label={label}>{Object.entries(choices).map(([chosen, words]) => item(chosen, words))}</Picker>;

  // Until the reply is in, Enter must not choose a value that was offered for earlier text.
  const values = (value?.values ?? []).filter((each) => !loading || each.toLowerCase().includes(typed.toLowerCase()));
  const own = typed.trim();
  const isOwnUsable = own !== "" && !values.includes(own) && (key !== "metadata" || own.includes("="));
  const none = key === "metadata" ? "Type key=value." : "None in recent runs. Type a value.";
  return (
    <Picker
      label={label}
      onType={setTyped}
      note={error ?? (values.length > 0 || isOwnUsable ? null : loading ? "Loading…" : none)}
    >
      {values.map((each) => item(each, each))}
      {isOwnUsable && item(own, `Exactly “${own}”`)}
    </Picker>
  );
}

function localInput(time: string | undefined): string {
  const date = new Date(time ?? NaN);
  return Number.isNaN(date.getTime())
    ? ""
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function hoursAgo(hours: number): string {
  return new Date(Math.floor(Date.now() / 60_000) * 60_000 - hours * HOUR_MS).toISOString();
}

export function TimeEditor({ address, onChange }: EditorProps): ReactElement {
  function apply(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const moment = (name: string): string | undefined =>
      form.get(name) ? new Date(String(form.get(name))).toISOString() : undefined;
    onChange({ since: moment("since"), until: moment("until") });
  }
  return (
    <form onSubmit={apply} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 gap-1.5">
        {Object.entries(RECENT_HOURS).map(([label, hours]) => (
          <Button
            key={label}
            size="sm"
            autoFocus={hours === 1}
            onClick={() => onChange({ since: hoursAgo(hours), until: undefined })}
          >
            {label}
          </Button>
        ))}
      </div>
      {(["since", "until"] as const).map((name) => (
        <Field key={name} label={name === "since" ? "From" : "Before"}>
          <Input type="datetime-local" name={name} max="9998-12-31T23:59" defaultValue={localInput(address[name])} />
        </Field>
      ))}
      <div className="flex items-center justify-between text-xs text-faint">
        <span>
          Times in <TimeZone />
        </span>
        <Button type="submit" size="sm" variant="primary">
          Apply
        </Button>
      </div>
    </form>
  );
}
