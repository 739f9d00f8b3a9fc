import { HOUR_MS } from "../../site/durations";
import { logError } from "../../site/log";
import { repeat } from "../../site/repeat";
import { checkRuns, checkSpending } from "./check";
import { attempt, dueDeliveries, forgetOldDeliveries, gatherNotices } from "./deliver";

const LOOK_EVERY_MS = 500;
const SUM_EVERY_MS = 15_000;

export function startAlerts(): void {
  repeat("Checking runs for alerts", LOOK_EVERY_MS, checkRuns);
  repeat("Checking what open runs spend", SUM_EVERY_MS, checkSpending);
  repeat("Sending alerts", LOOK_EVERY_MS, async () => {
    await gatherNotices();
    // Not awaited, so that a receiver that hangs holds up no other.
    for (const delivery of await dueDeliveries())
      attempt(delivery).catch((error: unknown) => logError("An alert could not be sent", error, { id: delivery.id }));
  });
  repeat("Forgetting old alerts", HOUR_MS, forgetOldDeliveries);
}
