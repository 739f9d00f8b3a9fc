import { ArrowDownUp, Columns3, Download, FileJson, RotateCcw, Sheet } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Menu, MenuCheck, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from "@/app/_ui/menu";
import { withQuery } from "@/app/_ui/paths";
import type { ChangeList, ListAddress } from "./address";
import { COLUMN_NAMES, COLUMNS } from "./columns";
import type { Columns } from "./use-columns";

export function ColumnsMenu({ columns: { shown, isDefault, lacks, choose } }: { columns: Columns }): ReactElement {
  return (
    <Menu
      align="end"
      trigger={
        <Button size="sm" icon={Columns3} title="Columns" className="max-sm:hidden">
          <span className="max-2xl:sr-only">Columns</span>
        </Button>
      }
    >
      {COLUMN_NAMES.map((name) => (
        <MenuCheck
          key={name}
          checked={shown.includes(name)}
          disabled={lacks(name) !== undefined}
          onChange={(checked) => choose(checked ? [...shown, name] : shown.filter((each) => each !== name))}
        >
          {COLUMNS[name].label}
          {lacks(name) && <span className="ml-auto pl-4 text-xs">needs {lacks(name)}</span>}
        </MenuCheck>
      ))}
      <MenuSeparator />
      <MenuItem icon={RotateCcw} disabled={isDefault} onSelect={() => choose(null)}>
        Default columns
      </MenuItem>
    </Menu>
  );
}

export function DownloadMenu({ address }: { address: ListAddress }): ReactElement {
  const href = (format: string): string =>
    withQuery("/api/runs/download", { ...address, cursor: null, limit: null, format });
  const trigger = (
    <Button size="sm" icon={Download} title="Download">
      <span className="max-2xl:sr-only">Download</span>
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      <MenuLabel>Every run that matches</MenuLabel>
      <MenuItem icon={Sheet} href={href("csv")} download="">
        CSV
      </MenuItem>
      <MenuItem icon={FileJson} href={href("jsonl")} download="">
        JSON Lines, with inputs, answers, scores and notes
      </MenuItem>
    </Menu>
  );
}

/** For scores, and for a screen too narrow for the columns that sort. */
export function SortMenu({
  address,
  hasUsage,
  scores,
  onChange,
}: {
  address: ListAddress;
  hasUsage: boolean;
  scores: readonly string[];
  onChange: ChangeList;
}): ReactElement {
  const sorts = [
    { value: "time", label: "Time" },
    { value: "duration", label: "Duration" },
    { value: "tokens", label: "Tokens", disabled: !hasUsage },
    { value: "cost", label: "Cost", disabled: !hasUsage },
    ...scores.map((name) => ({ value: `score.${name}`, label: `Score: ${name}` })),
  ];
  const orders = [
    { value: "desc", label: "Latest or most first" },
    { value: "asc", label: "Earliest or least first" },
  ];
  return (
    <Menu
      align="end"
      trigger={
        <Button
          size="sm"
          icon={ArrowDownUp}
          aria-label="Sort"
          title="Sort"
          className={scores.length === 0 ? "md:hidden" : undefined}
        />
      }
    >
      <MenuChoices value={address.sort ?? "time"} choices={sorts} onChange={(sort) => onChange({ sort })} />
      <MenuSeparator />
      <MenuChoices value={address.order ?? "desc"} choices={orders} onChange={(order) => onChange({ order })} />
    </Menu>
  );
}
