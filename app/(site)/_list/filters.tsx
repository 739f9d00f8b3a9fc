import { ListFilter, X } from "lucide-react";
import { Popover } from "radix-ui";
import { useRef, useState, type ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Time } from "@/app/_ui/time";
import { useKeys } from "@/app/_ui/use-keys";
import type { ChangeList, ListAddress } from "./address";
import { fieldsIn, TIME, without, type FilterField } from "./fields";
import { FieldPicker, TimeEditor, ValuePicker } from "./filter-editors";

interface FiltersProps {
  address: ListAddress;
  hasBodies: boolean;
  onChange: ChangeList;
}

/** Edits one filter. With none given, it first asks which. */
function FilterPopover({
  given,
  address,
  hasBodies,
  onChange,
  children,
}: FiltersProps & { given?: FilterField; children: ReactElement }): ReactElement {
  const [editing, setEditing] = useState<FilterField | "choosing" | null>(null);
  const Editor = editing === TIME ? TimeEditor : ValuePicker;
  function apply(change: ListAddress): void {
    setEditing(null);
    onChange(change);
  }
  return (
    <Popover.Root open={editing !== null} onOpenChange={(open) => setEditing(open ? (given ?? "choosing") : null)}>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Filter"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="floating w-68 outline-none"
        >
          {editing === "choosing" ? (
            <FieldPicker hasBodies={hasBodies} onPick={setEditing} />
          ) : (
            editing && <Editor field={editing} address={address} onChange={apply} />
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Period({ address: { since, until } }: { address: ListAddress }): ReactElement {
  return (
    <>
      {since && until ? "" : since ? "since " : "before "}
      {since && <Time at={since} format="short" />}
      {since && until && " to "}
      {until && <Time at={until} format="short" />}
    </>
  );
}

function Chip({ field, ...filters }: FiltersProps & { field: FilterField }): ReactElement {
  const { address, onChange } = filters;
  const value = address[field.key] ?? "";
  return (
    <span className="flex h-7 max-w-full items-stretch rounded-md bg-accent-soft text-xs text-accent">
      <FilterPopover given={field} {...filters}>
        <button type="button" className="flex min-w-0 items-center gap-1.5 rounded-l-md pr-1 pl-2">
          <field.icon className="size-3.5 shrink-0" />
          {field.label}{" "}
          <span className="truncate font-medium text-ink sm:max-w-64">
            {field === TIME ? <Period address={address} /> : (field.choices?.[value] ?? value)}
          </span>
        </button>
      </FilterPopover>
      <button
        type="button"
        aria-label={`Remove the filter on ${field.label.toLowerCase()}`}
        onClick={() => onChange(without([field]))}
        className="rounded-r-md px-1.5 hover:bg-accent/15"
      >
        <X className="size-3.5" />
      </button>
    </span>
  );
}

export function Filters(props: FiltersProps): ReactElement {
  const add = useRef<HTMLButtonElement>(null);
  useKeys({ f: () => add.current?.click() });
  const active = fieldsIn(props.address);
  return (
    <>
      <FilterPopover {...props}>
        <Button ref={add} icon={ListFilter}>
          Filter
        </Button>
      </FilterPopover>
      {active.map((field) => (
        <Chip key={field.key} field={field} {...props} />
      ))}
      {active.length > 1 && (
        <Button variant="ghost" size="sm" onClick={() => props.onChange(without(active))}>
          Clear
        </Button>
      )}
    </>
  );
}
