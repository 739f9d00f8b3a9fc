// A guardrail runs an agent of its own inside the main one. Its calls are asides: they were not given the user's words,
// and the program may get over their failure. Where a client marks neither, only the steps around a call can tell.

export interface PlacedAside {
  /** The agents and tools around a step, the nearest first. */
  around: string[];
}

/** The index meets steps in any order, and fills `around` as they come. */
export interface Placing extends PlacedAside {
  /** The next step upwards. Null at the top. */
  awaits: string | null;
  /** A tool is among the steps passed on the way up. */
  isInTool?: true;
}

/** The first call that succeeded below one parent. */
export interface Prompt extends Placing {
  parentId: string | null;
  rank: string;
  words: string;
}

/** Whether a step's agent stands right inside one that makes `calls` itself. */
export function isAside({ around: [, outer] }: PlacedAside, calls: readonly PlacedAside[]): boolean {
  return outer !== undefined && calls.some(({ around: [speaker] }) => speaker === outer);
}
