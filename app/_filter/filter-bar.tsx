import { ListFilter, X } from "lucide-react";
import { Popover } from "radix-ui";
import { useRef, useState, type ReactElement, type ReactNode } from "react";
import { Button } from "@/app/_ui/button";
import { CutAtEnd } from "@/app/_ui/one-line";
import { Time } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import { valuesOf } from "@/lib/reader/filter/table";
import type { ChangeFilter, FilterAddress } from "./address";
import { FieldPicker, RangeEditor, TimeEditor, ValuePicker } from "./editors";
import { FIELDS, fieldsIn, without, type FieldName, type FilterField } from "./fields";

interface FilterBarProps {
  address: FilterAddress;
  /** From `hiddenFiltersIn`. */
  hidden: HiddenFilters;
  /** The fields that the page has no use for, or a control of its own for. */
  omit?: readonly FieldName[];
  onChange: ChangeFilter;
}

const either = new Intl.ListFormat("en-US", { type: "disjunction" });

/** Edits one filter. With none given, it first asks which. */
function FilterPopover({
  given,
  address,
  hidden,
  omit = [],
  onChange,
  children,
}: FilterBarProps & { given?: FilterField; children: ReactElement }): ReactElement {
  const [editing, setEditing] = useState<FilterField | "choosing" | null>(null);
  function onApply(change: FilterAddress): void {
    setEditing(null);
    onChange(change);
  }
  function editor(field: FilterField): ReactNode {
    if (field.kind === "values") return <ValuePicker field={field} address={address} onApply={onApply} />;
    if (field.kind === "range") return <RangeEditor field={field} address={address} onApply={onApply} />;
    return field.kind === "time" && <TimeEditor field={field} address={address} onApply={onApply} />;
  }
  const opened = given === undefined || given.kind === "other" ? "choosing" : given;
  return (
    <Popover.Root open={editing !== null} onOpenChange={(open) => setEditing(open ? opened : null)}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Filter"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="floating flex max-h-(--radix-popover-content-available-height) w-68 flex-col overflow-y-auto outline-none"
        >
          {editing === "choosing" ? (
            <FieldPicker
              fields={FIELDS.filter(({ name }) => !omit.includes(name))}
              hidden={hidden}
              onPick={(field) => (field.kind === "other" ? onApply({ include: "other" }) : setEditing(field))}
            />
          ) : (
            editing && editor(editing)
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Period({ address: { since, until } }: { address: FilterAddress }): ReactElement {
  const isThisYear = [since, until].every((at) => !at || new Date(at).getFullYear() === new Date().getFullYear());
  const format = isThisYear ? "short" : "dated";
  return (
    <>
      {since && until ? "" : since ? "since " : "before "}
      {since && <Time at={since} format={format} />}
      {since && until && " to "}
      {until && <Time at={until} format={format} />}
    </>
  );
}

function wordsOf(field: FilterField, address: FilterAddress): ReactNode {
  switch (field.kind) {
    case "time":
      return <Period address={address} />;
    case "other":
      return "included";
    case "range": {
      const [min, max] = field.keys.map((key) => address[key] && field.words(Number(address[key])));
      return min && max ? `${min} to ${max}` : min ? `at least ${min}` : `at most ${max}`;
    }
    case "values": {
      const [wanted = [], unwanted = [], besides = []] = field.keys.map((key) =>
        valuesOf(address[key]).map((value) => field.choices?.[value] ?? field.wordsOf?.(value) ?? value),
      );
      const any = field.name === "metadata" ? wanted.join(", ") : either.format(wanted);
      const all = [any, ...besides].filter(Boolean).join(wanted.length > 1 ? ", and " : " and ");
      return [all, unwanted.length > 0 && `not ${either.format(unwanted)}`].filter(Boolean).join(", ");
    }
  }
}

function Chip({
  field,
  onRemove,
  ...bar
}: FilterBarProps & { field: FilterField; onRemove: () => void }): ReactElement {
  return (
    <span className="flex h-7 max-w-full items-stretch rounded-md bg-accent-soft text-xs text-accent">
      <FilterPopover given={field} {...bar}>
        <button type="button" className="flex min-w-0 items-center gap-1.5 rounded-l-md pr-1 pl-2 whitespace-nowrap">
          <field.icon className="size-3.5 shrink-0" />
          {field.label}{" "}
          <span className="truncate font-medium text-ink sm:max-w-80">
            <CutAtEnd>{wordsOf(field, bar.address)}</CutAtEnd>
          </span>
        </button>
      </FilterPopover>
      <button
        type="button"
        aria-label={`Remove the filter on ${field.label.toLowerCase()}`}
        onClick={onRemove}
        className="rounded-r-md px-1.5 hover:bg-accent/15"
      >
        <X className="size-3.5" />
      </button>
    </span>
  );
}

/** A button that adds a filter, and a chip for each. It goes in a row that wraps. */
export function FilterBar(props: FilterBarProps): ReactElement {
  const add = useRef<HTMLButtonElement>(null);
  useKeys({ f: () => add.current?.click() });
  const active = fieldsIn(props.address).filter(({ name }) => !props.omit?.includes(name));
  function remove(fields: FilterField[]): void {
    // The button that was pressed goes with the filter.
    add.current?.focus();
    props.onChange(without(fields));
  }
  return (
    <>
      <FilterPopover {...props}>
        <Button ref={add} icon={ListFilter}>
          Filter
        </Button>
      </FilterPopover>
      {active.map((field) => (
        <Chip key={field.name} field={field} onRemove={() => remove([field])} {...props} />
      ))}
      {active.length > 1 && (
        <Button variant="ghost" size="sm" onClick={() => remove(active)}>
          Clear
        </Button>
      )}
    </>
  );
}
