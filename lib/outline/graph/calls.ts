import { walkDown, type ShapedStep } from "./shape";

export interface Call<Given> {
  role: "model" | "tool";
  name: string | null;
  step: Given;
}

interface Around<Given> {
  /** The nearest call above, with no agent between. */
  call: Call<Given> | null;
  model: string | null;
}

/**
 * A run's calls of models and tools. Clients report one call at several depths: of a model's reports the innermost
 * counts, since those around it may hold several attempts, and of a tool's the outermost. No count of tokens decides
 * this, so every level may know it.
 */
export function callsIn<Given extends ShapedStep>(steps: readonly Given[]): Call<Given>[] {
  const calls = new Set<Call<Given>>();
  walkDown<Given, Around<Given>>(steps, { call: null, model: null }, (step, around) => {
    const { kind, called } = step;
    if (kind === "tool") {
      if (around.call?.role === "tool" && around.call.name === called) return around;
      const call: Call<Given> = { role: "tool", name: called, step };
      calls.add(call);
      return { call, model: null };
    }
    if (kind === "agent") return { call: null, model: called };
    const model = called ?? around.model;
    if (kind !== "model" && kind !== "embedding") return { call: around.call, model };
    const isLookup = kind === "embedding" && around.call?.step.kind === "model";
    if (around.call?.role === "model" && !isLookup) {
      // A report with the very times of the one around it is a copy, and may have only the name that was asked for.
      const { name, step: outer } = around.call;
      if (name !== null && step.start !== null && step.start === outer.start && step.end === outer.end) return around;
      calls.delete(around.call);
    }
    const call: Call<Given> = { role: "model", name: isLookup ? called : model, step };
    calls.add(call);
    return { call, model };
  });
  return [...calls];
}
