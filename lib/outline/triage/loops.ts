const REPEATS = 3;
/** An agent that comes back to a call after much other work is not stuck. */
const WINDOW = 12;

/** `digest` is of the tool's name and its arguments. */
export type ToolCall = [digest: string, stepId: string, parentId: string | null];

/** Adds a call to the latest ones. If that makes a loop, it gives the step that began it. */
export function noteToolCall(latest: ToolCall[], call: ToolCall): string | null {
  const [digest, stepId] = call;
  if (latest.some(([, id]) => id === stepId)) return null;
  if (latest.push(call) > WINDOW) latest.shift();
  const same = latest.filter(([other]) => other === digest);
  // Two libraries may each report one call, the one around the other.
  const distinct = same.filter(([, , parentId]) => !same.some(([, id]) => id === parentId));
  return distinct.length < REPEATS ? null : (distinct[0] as ToolCall)[1];
}
