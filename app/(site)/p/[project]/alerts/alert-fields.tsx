import type { ReactElement } from "react";
import { AmountInput } from "@/app/_ui/amount-input";
import { Field, Select } from "@/app/_ui/field";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { RATE_RUNS, type AlertKind } from "@/lib/features/alerts/kinds";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";

interface LimitFieldProps {
  when: AlertKind;
  limit?: number;
  zone?: string;
}

export function LimitField({ when, limit, zone = "your time zone" }: LimitFieldProps): ReactElement | null {
  if (when === "failure_rate") {
    const hint = `Of the latest ${RATE_RUNS.latest} runs to end, once there are ${RATE_RUNS.fewest}.`;
    return (
      <Field label="Limit, in percent" hint={hint}>
        <AmountInput name="limit" max={99} defaultValue={limit ?? 10} required />
      </Field>
    );
  }
  if (when !== "daily_cost") return null;
  return (
    <Field label="Limit, in US dollars" hint={`Days begin at midnight in ${zone}.`}>
      <AmountInput name="limit" defaultValue={limit} required />
    </Field>
  );
}

export function LevelField({ own, needs, level }: { own: Level; needs: Level; level?: Level }): ReactElement {
  return (
    <Field label="Level" hint="Whoever reads the channel sees this much, whatever their own level.">
      <Select key={needs} name="level" defaultValue={level}>
        {LEVELS.filter((each) => reaches(own, each) && reaches(each, needs)).map((each) => (
          <option key={each} value={each}>
            {LEVEL_WORDS[each].label}: {LEVEL_WORDS[each].shows.toLowerCase()}
          </option>
        ))}
      </Select>
    </Field>
  );
}
