/** The keys of a payload that hold what instrumentation says about a step, as against what it was given or gave. */
export const BACKGROUND_KEYS: readonly string[] = [
  "metadata",
  "attributes",
  "resource",
  "scope",
  "events",
  "links",
  "extra",
  "serialized",
  "tools",
  "stack",
];
