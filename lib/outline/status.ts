export const STATUSES = ["running", "waiting", "stalled", "completed", "failed", "cancelled"] as const;

export type Status = (typeof STATUSES)[number];
