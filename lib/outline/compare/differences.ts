export const DIFFERENCES = ["missing", "name", "status", "input", "settings", "output"] as const;

export type Difference = (typeof DIFFERENCES)[number];

/** How two runs can differ as wholes, whatever their steps say. */
export const RUN_DIFFERENCES = ["status", "answer", "error"] as const;
