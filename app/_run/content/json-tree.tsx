import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { memo, useMemo, useState, type ReactElement } from "react";
import { formatCount, plural } from "@/app/_ui/format";
import { isExactNumber, isObject, type Json, type JsonObject } from "@/lib/json/value";
import { MoreButton, useClipped } from "./long-text";

const PAGE = 100;
/** Roughly how many lines open by themselves. Each branch shares its allowance among its children. */
const OPEN_LINES = 240;

function Text({ text }: { text: string }): ReactElement {
  const isEncoded = /^(data:[^,]{0,100},)?[A-Za-z0-9+/]{256}/.test(text);
  const { shown, more } = useClipped(text, isEncoded ? 32 : 600);
  return (
    <>
      <span className="whitespace-pre-wrap text-good">
        &quot;{shown}
        {more ? "…" : '"'}
      </span>{" "}
      {more}
    </>
  );
}

function Members({ value, lines }: { value: Json[] | JsonObject; lines: number }): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  const keys = useMemo(() => (Array.isArray(value) ? null : Object.keys(value)), [value]);
  const count = (keys ?? (value as Json[])).length;
  const shown = Array.from({ length: Math.min(limit, count) }, (_, index) => keys?.[index] ?? String(index));
  return (
    <>
      {shown.map((key) => (
        <Member
          key={key}
          name={key}
          value={(value as JsonObject)[key] ?? null}
          lines={(lines - shown.length) / Math.sqrt(shown.length)}
        />
      ))}
      {count > limit && (
        <div className="pl-4">
          <MoreButton
            onClick={() => setLimit(limit + PAGE)}
          >{`Show more (${formatCount(count - limit)} left)`}</MoreButton>
        </div>
      )}
    </>
  );
}

function Member({ name, value, lines }: { name: string | null; value: Json; lines: number }): ReactElement {
  const size = useMemo(
    () => (Array.isArray(value) ? value.length : isObject(value) ? Object.keys(value).length : null),
    [value],
  );
  const [open, setOpen] = useState(size !== null && size <= lines);
  const label = name !== null && <span className="text-muted">{name.slice(0, 200)}: </span>;

  if (!size) {
    const literal =
      size === 0 ? (Array.isArray(value) ? "[]" : "{}") : isExactNumber(value) ? value.text : String(value);
    return (
      <div className="pl-4">
        {label}
        {typeof value === "string" ? <Text text={value} /> : <span className="text-accent">{literal}</span>}
      </div>
    );
  }
  return (
    <div>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)} className="flex rounded text-left">
        <ChevronRight className={clsx("mt-1 mr-1 size-3 shrink-0 text-faint", open && "rotate-90")} />
        <span>
          {label}
          <span className="text-faint">
            {Array.isArray(value) ? `[${plural(size, "item")}]` : `{${plural(size, "key")}}`}
          </span>
        </span>
      </button>
      {open && (
        <div className="ml-1.5 border-l pl-1.5">
          <Members value={value as Json[] | JsonObject} lines={lines} />
        </div>
      )}
    </div>
  );
}

/** Numbers keep their digits. Only what is open is drawn, a page at a time. */
export const JsonTree = memo(function JsonTree({ value }: { value: Json }): ReactElement {
  const hasMembers = Array.isArray(value) ? value.length > 0 : isObject(value) && Object.keys(value).length > 0;
  return (
    <div className="-ml-1 font-mono text-xs leading-5 wrap-anywhere [font-variant-ligatures:none]">
      {hasMembers ? (
        <Members value={value as Json[] | JsonObject} lines={OPEN_LINES} />
      ) : (
        <Member name={null} value={value} lines={0} />
      )}
    </div>
  );
});
