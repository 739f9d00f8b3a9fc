import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type FormEvent, type ReactElement } from "react";
import { EndField, endOf } from "@/app/_access/end-field";
import { valuesOf } from "@/app/_access/form-dialog";
import { adminApi, useChange } from "@/app/_access/use-change";
import { Button } from "@/app/_ui/button";
import { LEVEL_WORDS, LevelIcon } from "@/app/_ui/level-badge";
import { Notice } from "@/app/_ui/notice";
import { Time } from "@/app/_ui/time";
import { useAction } from "@/app/_ui/use-action";
import { explain } from "@/lib/access/explain";
import { hasExpired, type HeldGrant, type Standing } from "@/lib/access/standing";
import { LEVELS } from "@/lib/levels/level";

interface CellProps {
  holder: { user: string } | { team: string };
  project: string;
  /** Every grant that bears on the cell. The holder's own has no team. */
  grants: HeldGrant[];
  standing: Standing;
}

const CHOICES = [
  { value: "", label: "None", shows: "No direct grant" },
  ...LEVELS.map((value) => ({ value, ...LEVEL_WORDS[value] })),
];

function GrantForm({ holder, project, grants, onDone }: CellProps & { onDone: () => void }): ReactElement {
  const change = useChange();
  const own = grants.find((grant) => grant.team === null && !hasExpired(grant, new Date()));
  const [level, setLevel] = useState<string>(own?.level ?? "");
  const save = useAction(async (event: FormEvent<HTMLFormElement>) => {
    const values = valuesOf(event);
    const terms = level === "" ? { level: null } : { level, expires_at: endOf(values) };
    await change("PUT", adminApi("grants"), { ...holder, project, ...terms });
    onDone();
  });
  return (
    <form method="post" onSubmit={save.run} className="flex flex-col gap-3 p-3">
      <fieldset>
        <legend className="mb-1 font-medium">Direct grant</legend>
        {CHOICES.map(({ value, label, shows }) => (
          <label
            key={value}
            className="-mx-1.5 flex h-8 cursor-pointer items-center gap-2 rounded-md px-1.5 hover:bg-hover"
          >
            <input
              type="radio"
              name="level"
              checked={level === value}
              onChange={() => setLevel(value)}
              className="size-3.5 accent-accent-solid"
            />
            <span className="w-12 shrink-0">{label}</span>
            <span className="truncate text-xs text-faint">{shows}</span>
          </label>
        ))}
      </fieldset>
      {level !== "" && <EndField current={own?.expires_at} />}
      {save.error && <Notice tone="bad">{save.error}</Notice>}
      <Button type="submit" variant="primary" busy={save.busy}>
        Save
      </Button>
    </form>
  );
}

function placeOf({ holder, project }: CellProps): string {
  return `${"user" in holder ? holder.user : `Team ${holder.team}`} in ${project}`;
}

function Explanation(props: CellProps): ReactElement {
  const { grants, standing } = props;
  const notable = grants.length > 1 || grants.some(({ expires_at }) => expires_at !== null);
  return (
    <div className="rounded-t-lg border-b bg-sunken p-3">
      <p className="font-medium wrap-anywhere">{placeOf(props)}</p>
      <p className="text-muted">{explain(standing)}</p>
      {notable && (
        <ul className="mt-1.5 text-xs text-faint">
          {grants.map((grant) => (
            <li key={grant.team ?? ""}>
              {grant.team === null ? "Direct" : `Team ${grant.team}`}: {grant.level}
              {grant.expires_at && (
                <>
                  {hasExpired(grant, new Date()) ? ", ended " : ", until "}
                  <Time at={grant.expires_at} />
                </>
              )}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Reason({ standing: { grant, lowered_by } }: Pick<CellProps, "standing">): ReactElement | null {
  if (grant === null) return null;
  const via = grant.team === null ? "" : ` via ${grant.team}`;
  if (lowered_by !== null)
    return (
      <span className="truncate text-xs text-warn">
        {lowered_by === "ceiling" ? `lowered from ${grant.level}` : "disabled"}
      </span>
    );
  return (
    <span className="truncate text-xs text-faint">
      {via}{" "}
      {grant.expires_at && (
        <>
          until <Time at={grant.expires_at} format="date" />
        </>
      )}
    </span>
  );
}

export function Cell(props: CellProps): ReactElement {
  const [open, setOpen] = useState(false);
  const { standing } = props;
  const { level } = standing;
  const place = placeOf(props);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="group flex h-12 w-full items-center gap-2 px-3 text-left -outline-offset-2 hover:bg-hover aria-expanded:bg-hover">
        <span className="sr-only">{place}: </span>
        <span className="flex min-w-0 flex-col">
          <span
            className={clsx(
              "flex shrink-0 items-center gap-1.5",
              level === null ? "text-faint" : "font-medium",
              level === "bodies" && "text-accent",
            )}
          >
            {level && <LevelIcon level={level} />}
            {level === null ? "None" : LEVEL_WORDS[level].label}
          </span>
          <Reason standing={standing} />
        </span>
        <ChevronDown className="ml-auto size-3.5 shrink-0 text-faint opacity-40 group-hover:opacity-100" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={place}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-popover-content-available-height) w-84 overflow-y-auto outline-none"
        >
          <Explanation {...props} />
          <GrantForm {...props} onDone={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
