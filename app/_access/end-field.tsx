"use client";

import { useState, type ComponentProps, type ReactElement } from "react";
import { DAY_MS } from "@/lib/site/durations";
import { Field, Input, Select } from "../_ui/field";
import { plural } from "../_ui/format";
import { Time } from "../_ui/time";
import { HOUR, minutesInWords } from "./durations";
import type { Values } from "./form-dialog";

const DAYS = [1, 7, 30, 90];
const MINUTES = [10, 30, HOUR, 8 * HOUR];

/** The moment that a form's EndField names. A chosen day counts whole, in the reader's zone. */
export function endOf({ ends, endDay }: Values): string | null {
  if (ends === "never") return null;
  if (ends === "day") return new Date(`${endDay}T23:59:59`).toISOString();
  const minutes = MINUTES.find((count) => ends === `${count}m`);
  if (minutes !== undefined) return new Date(Date.now() + minutes * 60_000).toISOString();
  return DAYS.includes(Number(ends)) ? new Date(Date.now() + Number(ends) * DAY_MS).toISOString() : (ends ?? null);
}

/** In the reader's zone, and in Swedish, which writes dates as a date field does. */
const today = (): string => new Date().toLocaleDateString("sv");

interface EndFieldProps {
  days?: number;
  /** The end that is in force, which stays unless another is chosen. */
  current?: string | null;
  /** Leaves out the choice of no end. */
  required?: boolean;
  /** Offers minutes and hours too. */
  brief?: boolean;
}

export function EndField({ days, current, required, brief }: EndFieldProps): ReactElement {
  const [ends, setEnds] = useState(String(current ?? days ?? "never"));
  return (
    <div className="flex gap-3">
      <Field label="Expires" className="flex-1">
        <Select name="ends" value={ends} onChange={(event) => setEnds(event.target.value)}>
          {current && (
            <option value={current}>
              {new Date(current).toLocaleDateString("en-US", { dateStyle: "medium" })}, as now
            </option>
          )}
          {!required && <option value="never">Never</option>}
          {brief &&
            MINUTES.map((count) => (
              <option key={count} value={`${count}m`}>
                In {minutesInWords(count)}
              </option>
            ))}
          {DAYS.map((count) => (
            <option key={count} value={count}>
              In {plural(count, "day")}
            </option>
          ))}
          <option value="day">On a day…</option>
        </Select>
      </Field>
      {ends === "day" && (
        <Field label="Last day" className="flex-1">
          <Input name="endDay" type="date" min={today()} max="9998-12-31" required />
        </Field>
      )}
    </div>
  );
}

export function TimeOrNever({ at, format }: ComponentProps<typeof Time>): ReactElement {
  return at === null ? <span className="text-faint">Never</span> : <Time at={at} format={format} />;
}
