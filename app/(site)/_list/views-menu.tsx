import clsx from "clsx";
import { Bookmark, BookmarkPlus, ChevronDown, List, Pencil, Star, Trash2, User, Users } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactElement } from "react";
import { FormDialog, type Values } from "@/app/_access/form-dialog";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Checkbox, Field, Input, Select } from "@/app/_ui/field";
import { Menu, MenuItem, MenuSeparator } from "@/app/_ui/menu";
import { CutAtEnd } from "@/app/_ui/one-line";
import { withQuery } from "@/app/_ui/paths";
import { periodOf, RANGE_KEYS, RANGES, rangesOf, type Range } from "@/app/_ui/ranges";
import { useRead } from "@/app/_ui/use-read";
import type { SavedView } from "@/lib/reader/saved-views";
import type { ListAddress } from "./address";
import type { Columns } from "./use-columns";

const NOT_FILTERS = {
  project: undefined,
  level: undefined,
  starred: undefined,
  sort: undefined,
  order: undefined,
  limit: undefined,
  cursor: undefined,
};

function pathOf({ project, filter, range, sort, order }: SavedView): string {
  const known = RANGE_KEYS.find((key) => key === range);
  return withQuery("/", { project, ...filter, ...(known && periodOf(known, Date.now())), sort, order });
}

function isAt(view: SavedView, address: ListAddress): boolean {
  const sorted = (path: string): string => path.slice("/?".length).split("&").sort().join();
  return (
    sorted(pathOf(view)) ===
    sorted(withQuery("/", { ...address, project: address.project ?? view.project, cursor: null }))
  );
}

function hasColumns(view: SavedView, { shown, isDefault }: Columns): boolean {
  return view.columns === undefined ? isDefault : view.columns.join() === shown.join();
}

function NameField({ view }: { view?: SavedView }): ReactElement {
  return (
    <Field label="Name">
      <Input name="name" required maxLength={80} autoComplete="off" defaultValue={view?.name} />
    </Field>
  );
}

function SharedField({ view }: { view?: SavedView }): ReactElement {
  return (
    <Checkbox
      name="shared"
      label="For the whole project"
      hint="Only people whose level shows all of its filters see it, and its name."
      defaultChecked={view?.shared}
    />
  );
}

interface ViewsMenuProps {
  address: ListAddress;
  projects: readonly string[];
  columns: Columns;
}

export function ViewsMenu({ address, projects, columns }: ViewsMenuProps): ReactElement {
  const router = useRouter();
  const { value, retry } = useRead<{ views: SavedView[] }>(withQuery("/api/views", { project: address.project }));
  const [dialog, setDialog] = useState<"save" | "edit" | "delete" | null>(null);
  const [ranges, setRanges] = useState<Range[]>([]);
  const views = value?.views ?? [];
  const [chosenId, setChosenId] = useState<string | null>(null);
  // Views may differ in their columns alone, or only in their names.
  const matching = views.filter((view) => isAt(view, address));
  const current =
    matching.find(({ id }) => id === chosenId) ?? matching.find((view) => hasColumns(view, columns)) ?? matching[0];

  function open(view: SavedView): void {
    setChosenId(view.id);
    columns.choose(view.columns ?? null);
    router.push(pathOf(view));
  }
  function askToSave(): void {
    setRanges(rangesOf(address, Date.now()));
    setDialog("save");
  }
  async function save({ name, shared, project = projects[0], range = ranges[0] }: Values): Promise<undefined> {
    const filter = { ...address, ...NOT_FILTERS, ...(range && { since: undefined, until: undefined }) };
    const layout = {
      range,
      sort: address.sort,
      order: address.order,
      columns: columns.isDefault ? undefined : columns.shown,
    };
    const view = { project, name, shared: shared !== undefined, filter, ...layout };
    setChosenId((await api<SavedView>("POST", "/api/views", view)).id);
    retry();
  }
  async function edit({ id }: SavedView, { name, shared }: Values): Promise<undefined> {
    await api("PATCH", `/api/views/${id}`, { name, shared: shared !== undefined });
    retry();
  }

  const trigger = (
    <Button size="sm" icon={address.starred ? Star : Bookmark} className="max-w-48 max-sm:max-w-36">
      <span className={clsx("truncate", !address.starred && !current && "max-sm:sr-only")}>
        <CutAtEnd>{address.starred ? "Starred" : (current?.name ?? "Views")}</CutAtEnd>
      </span>
      <ChevronDown className="-mr-1 opacity-60 max-sm:hidden" />
    </Button>
  );
  return (
    <>
      <Menu align="end" trigger={trigger}>
        <MenuItem icon={List} href={withQuery("/", { project: address.project })}>
          All runs
        </MenuItem>
        <MenuItem icon={Star} href={withQuery("/", { project: address.project, starred: "true" })}>
          Starred
        </MenuItem>
        {views.map((view) => (
          <MenuItem key={view.id} icon={view.shared ? Users : User} onSelect={() => open(view)}>
            <span className="min-w-0 text-left *:block *:truncate">
              <span>
                <CutAtEnd>{view.name}</CutAtEnd>
              </span>
              {projects.length > 1 && <span className="text-xs text-faint">{view.project}</span>}
            </span>
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={BookmarkPlus} disabled={address.starred !== undefined} onSelect={askToSave}>
          Save this view…
        </MenuItem>
        {current?.may_change && (
          <>
            <MenuItem icon={Pencil} onSelect={() => setDialog("edit")}>
              Rename or share this view…
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
              Delete this view…
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "save" && (
        <FormDialog
          title="Save this view"
          description="It keeps the search, filters, order and columns."
          submit="Save view"
          onSubmit={save}
          onClose={() => setDialog(null)}
        >
          <NameField />
          {projects.length > 1 && (
            <Field label="Project">
              <Select name="project">
                {projects.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </Field>
          )}
          {ranges.length > 1 && (
            <Field label="Period" hint="These are the same now, and will differ later.">
              <Select name="range">
                {ranges.map((range) => (
                  <option key={range} value={range}>
                    {RANGES[range].label}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          <SharedField />
        </FormDialog>
      )}
      {dialog === "edit" && current && (
        <FormDialog
          title="Rename or share this view"
          description="Other people’s alerts on it send nothing unless it is for the whole project."
          submit="Save changes"
          onSubmit={(values) => edit(current, values)}
          onClose={() => setDialog(null)}
        >
          <NameField view={current} />
          <SharedField view={current} />
        </FormDialog>
      )}
      {dialog === "delete" && current && (
        <FormDialog
          title={`Delete the view ${current.name}?`}
          description="Its runs stay. An alert on it sends nothing more."
          submit="Delete view"
          danger
          onSubmit={async () => void (await api("DELETE", `/api/views/${current.id}`).then(retry))}
          onClose={() => setDialog(null)}
        />
      )}
    </>
  );
}
