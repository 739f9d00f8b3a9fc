import { ChevronDown } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "@/app/_ui/button";
import { Menu, MenuChoices } from "@/app/_ui/menu";
import { chooseRange } from "@/app/_ui/period";
import { RANGE_KEYS, RANGES, type Range } from "@/app/_ui/ranges";
import { useKeys } from "@/app/_ui/use-keys";

const [ROLLING, CALENDAR] = [RANGE_KEYS.slice(0, 5), RANGE_KEYS.slice(5)];

export function RangeChoice({ range }: { range: Range | null | undefined }): ReactElement {
  useKeys(Object.fromEntries(ROLLING.map((key, at) => [at + 1, () => chooseRange(key)])));
  const calendar = CALENDAR.find((key) => key === range);
  const trigger = (
    <Button variant="ghost" size="sm" className={calendar && "bg-accent-soft text-accent!"}>
      {calendar ? RANGES[calendar].label : "Calendar"}
      <ChevronDown className="-mr-1 opacity-60" />
    </Button>
  );
  return (
    <div role="group" aria-label="Period" className="flex flex-wrap gap-0.5 rounded-lg border p-0.5 max-sm:*:px-1.5">
      {ROLLING.map((key) => (
        <Button
          key={key}
          variant="ghost"
          size="sm"
          aria-pressed={key === range}
          className={key === "90d" && key !== range ? "max-sm:hidden" : undefined}
          onClick={() => chooseRange(key)}
        >
          {RANGES[key].label}
        </Button>
      ))}
      <Menu align="end" trigger={trigger}>
        <MenuChoices
          value={range ?? ""}
          choices={CALENDAR.map((value) => ({ value, label: RANGES[value].label }))}
          onChange={chooseRange}
        />
      </Menu>
    </div>
  );
}
