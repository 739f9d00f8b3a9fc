// LiteLLM reports a call on the span that it was made in, over any earlier one, and adds a copy below that span.
import { hasCounts, type CallUsage } from "../step-event";
import type { Ledger } from "./ledger";
import type { TalliedStep } from "./tallied-step";

/** Settles which of a copy and the step directly around it counts. */
export function settleCopy<Usage extends CallUsage>(
  ledger: Ledger<Usage>,
  copy: TalliedStep<Usage>,
  parent: TalliedStep<Usage>,
): void {
  const [own, { usage }] = [copy.usage, parent];
  if (own === null || usage === null) return;
  const { responseHash, loan } = usage;
  // The parent's report is the fuller, with the client's own cost.
  const taken = { ...usage, isSum: undefined, isFloor: undefined, loan: undefined, isCopy: true, during: own.during };

  if (!usage.isSum) {
    // The parent is LiteLLM's own span for this one call.
    if (hasCounts(own) && !hasCounts(usage)) ledger.revise(parent, { ...usage, isRepeat: true });
    else ledger.revise(copy, null);
  } else if (responseHash === undefined) return;
  else if (hasCounts(own)) {
    if (own.responseHash === responseHash) ledger.update(copy, { usage: taken });
  } else if (loan === "offered") {
    ledger.update(parent, { usage: { ...usage, loan: "lent" } });
    ledger.revise(copy, { ...taken, loan: "taken" });
    ledger.addReport(copy, responseHash);
  } else if (loan === "lent") {
    const isBorrower = (step: TalliedStep): boolean => step.parentId === parent.id && step.usage?.loan === "taken";
    const borrower = ledger.reportsOf(responseHash).find(isBorrower);
    if (borrower !== undefined) ledger.update(borrower, { usage: null });
    ledger.update(parent, { usage: { ...usage, loan: "kept" } });
  }
  ledger.chooseReports(responseHash);
}
