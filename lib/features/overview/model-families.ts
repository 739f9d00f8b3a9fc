// A call that fails has only the name that it asked for, `gpt-4o`, and one that succeeds has the snapshot that
// answered, `gpt-4o-2024-08-06`. Neither row alone has the model's rate of failure.
import { undatedNameOf } from "../../index/own-prices";
import { NO_NAME } from "../../index/totals/kinds";
import { groupBy } from "../../json/group-by";
import type { Named } from "./named-figures";
import type { ModelFamily } from "./view";

/** By the name of each row whose failures may be in another's. */
export function modelFamiliesOf(models: readonly Named[]): Map<string, ModelFamily> {
  const families = new Map<string, ModelFamily>();
  for (const [name, rows] of groupBy(models, ([model]) => undatedNameOf(model))) {
    const asked = rows.find(([model]) => model === name)?.[1];
    if (name === NO_NAME || rows.length === 1 || !asked?.sums.failedCalls) continue;
    const family = { name, calls: 0, failed_calls: 0 };
    for (const [model, { sums }] of rows) {
      family.calls += sums.calls;
      family.failed_calls += sums.failedCalls;
      families.set(model, family);
    }
  }
  return families;
}
