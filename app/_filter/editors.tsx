import clsx from "clsx";
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { useState, type FormEvent, type ReactElement, type ReactNode } from "react";
import { api } from "@/app/_ui/api";
import { amountIn } from "@/app/_ui/amount";
import { AmountInput } from "@/app/_ui/amount-input";
import { Button } from "@/app/_ui/button";
import { Field, Input } from "@/app/_ui/field";
import { CutAtEnd } from "@/app/_ui/one-line";
import { withQuery } from "@/app/_ui/paths";
import { periodOf, RANGES } from "@/app/_ui/ranges";
import { TimeZone } from "@/app/_ui/time";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import { valuesOf } from "@/lib/reader/filter/table";
import type { ChangeFilter, FilterAddress } from "./address";
import type { FilterField } from "./fields";

const ITEM =
  "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 select-none aria-disabled:cursor-default aria-disabled:text-faint aria-selected:bg-hover";
const PRESETS = ["today", "24h", "7d", "30d", "last-week", "last-month"] as const;

interface PickerProps {
  label: string;
  /** Given where the list is narrowed elsewhere. */
  onType?: (text: string) => void;
  note?: string | null;
  above?: ReactNode;
  children: ReactNode;
}

function Picker({ label, onType, note, above, children }: PickerProps): ReactElement {
  return (
    <Command label={label} shouldFilter={onType === undefined} loop className="flex min-h-0 flex-col">
      {above}
      <Command.Input
        autoFocus
        placeholder={`${label}…`}
        maxLength={300}
        onValueChange={onType}
        className="h-9 w-full shrink-0 border-b px-3 outline-none placeholder:text-faint max-sm:text-lg"
      />
      <Command.List className="max-h-[min(30rem,65vh)] overflow-y-auto p-1">{children}</Command.List>
      {note && <p className="px-3 pb-2.5 text-xs text-faint">{note}</p>}
    </Command>
  );
}

interface FieldPickerProps {
  fields: readonly FilterField[];
  hidden: HiddenFilters;
  onPick: (field: FilterField) => void;
}

export function FieldPicker({ fields, hidden, onPick }: FieldPickerProps): ReactElement {
  return (
    <Picker label="Filter by">
      {fields.map((field) => {
        const { isEverywhere = false, needs } = hidden[field.name] ?? {};
        return (
          <Command.Item
            key={field.name}
            value={field.label}
            disabled={isEverywhere}
            onSelect={() => onPick(field)}
            className={ITEM}
          >
            <field.icon className="size-3.5 text-faint" />
            {field.label}
            {isEverywhere && <span className="ml-auto text-xs">needs {needs}</span>}
          </Command.Item>
        );
      })}
    </Picker>
  );
}

export interface EditorProps<Kind extends FilterField["kind"]> {
  field: Extract<FilterField, { kind: Kind }>;
  address: FilterAddress;
  /** Changes the filter and closes the editor. */
  onApply: ChangeFilter;
}

function IsOrNot({ isNot, onChange }: { isNot: boolean; onChange: (isNot: boolean) => void }): ReactElement {
  return (
    // Or the list below would take Enter for a choice of its own.
    <div className="flex gap-1 border-b p-1" onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}>
      {[false, true].map((each) => (
        <button
          key={String(each)}
          type="button"
          aria-pressed={each === isNot}
          onClick={() => onChange(each)}
          className="h-7 flex-1 rounded-md text-xs font-medium text-muted hover:bg-hover aria-pressed:bg-ink/7 aria-pressed:text-ink"
        >
          {each ? "Is not" : "Is"}
        </button>
      ))}
    </div>
  );
}

/** Choosing a value adds it to those already chosen, or takes it away. */
export function ValuePicker({
  field: { name, label, choices, wordsOf },
  address,
  onApply,
}: EditorProps<"values">): ReactElement {
  const not = `not_${name}` as const;
  const [typed, setTyped] = useState("");
  const [isNot, setIsNot] = useState(address[name] === undefined && address[not] !== undefined);
  const { project, level } = address;
  const url = withQuery("/api/runs/values", { field: name, project, level, containing: typed });
  const { value, loading, error } = useLoaded(
    choices || name === "thread" || name === "problem" ? null : url,
    (signal) => api<{ values: string[] }>("GET", url, undefined, signal),
  );
  const [key, otherKey] = isNot ? [not, name] : [name, not];
  const chosen = valuesOf(address[key]);
  function toggle(one: string): void {
    const besides = (values: string[]): string[] => values.filter((each) => each !== one);
    const orNone = (values: string[]): string[] | undefined => (values.length === 0 ? undefined : values);
    onApply({
      [key]: orNone(chosen.includes(one) ? besides(chosen) : [...chosen, one]),
      [otherKey]: orNone(besides(valuesOf(address[otherKey]))),
    });
  }
  const item = (one: string, words: string): ReactElement => (
    <Command.Item
      key={one}
      value={choices ? words : one}
      aria-checked={chosen.includes(one)}
      onSelect={() => toggle(one)}
      className={ITEM}
    >
      <span className="flex-1 truncate">
        <CutAtEnd>{words}</CutAtEnd>
      </span>
      <Check className={clsx("size-3.5 shrink-0 text-accent", !chosen.includes(one) && "invisible")} />
    </Command.Item>
  );
  const above = <IsOrNot isNot={isNot} onChange={setIsNot} />;
  if (choices)
    return (
      <Picker label={label} above={above}>
        {Object.entries(choices).map(([one, words]) => item(one, words))}
      </Picker>
    );

  // Until the reply is in, Enter must not choose a value that was offered for earlier text.
  const hasTyped = (each: string): boolean => each.toLowerCase().includes(typed.toLowerCase());
  const offered = (value?.values ?? []).filter((each) => !loading || hasTyped(each));
  const values = [...new Set([...chosen.filter(hasTyped), ...offered])];
  const own = typed.trim();
  const isOwnUsable = own !== "" && !values.includes(own) && (name !== "metadata" || own.includes("="));
  const none =
    {
      metadata: "Type key=value.",
      score: "Type a name, name=value or name<0.5.",
      problem: "Choose one on the Problems page.",
      thread: "Paste a thread's id.",
    }[name as string] ?? "None in recent runs. Type a value.";
  return (
    <Picker
      label={label}
      above={above}
      onType={setTyped}
      note={error ?? (values.length > 0 || isOwnUsable ? null : loading ? "Loading…" : none)}
    >
      {values.map((each) => item(each, wordsOf?.(each) ?? each))}
      {isOwnUsable && item(own, `Exactly “${own}”`)}
    </Picker>
  );
}

export function RangeEditor({ field: { name, unit, scale }, address, onApply }: EditorProps<"range">): ReactElement {
  const keys = [`min_${name}`, `max_${name}`] as const;
  function apply(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    function bound(key: string): string | undefined {
      const amount = amountIn(String(form.get(key)));
      return amount === null ? undefined : String(Number((amount * scale).toPrecision(12)));
    }
    const bounds = keys.map(bound);
    // Typed the wrong way round, they could match no run.
    if (Number(bounds[0]) > Number(bounds[1])) bounds.reverse();
    onApply(Object.fromEntries(keys.map((key, at) => [key, bounds[at]])));
  }
  return (
    <form onSubmit={apply} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 gap-2">
        {keys.map((key, at) => (
          <Field key={key} label={at === 0 ? "At least" : "At most"}>
            <AmountInput
              name={key}
              autoFocus={at === 0}
              defaultValue={address[key] ? Number(address[key]) / scale : undefined}
            />
          </Field>
        ))}
      </div>
      <div className="flex items-center justify-between text-xs text-faint">
        <span>In {unit}</span>
        <Button type="submit" size="sm" variant="primary">
          Apply
        </Button>
      </div>
    </form>
  );
}

function localInput(time: string | undefined): string {
  const date = new Date(time ?? NaN);
  return Number.isNaN(date.getTime())
    ? ""
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function TimeEditor({ address, onApply }: EditorProps<"time">): ReactElement {
  function apply(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const moment = (name: string): string | undefined =>
      form.get(name) ? new Date(String(form.get(name))).toISOString() : undefined;
    const [since, until] = [moment("since"), moment("until")];
    onApply(since && until && since > until ? { since: until, until: since } : { since, until });
  }
  return (
    <form onSubmit={apply} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 gap-1.5">
        {PRESETS.map((range, at) => (
          <Button key={range} size="sm" autoFocus={at === 0} onClick={() => onApply(periodOf(range, Date.now()))}>
            {RANGES[range].label}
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
          In <TimeZone inProse />
        </span>
        <Button type="submit" size="sm" variant="primary">
          Apply
        </Button>
      </div>
    </form>
  );
}
