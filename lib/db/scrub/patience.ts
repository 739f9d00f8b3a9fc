/** How long a clearing waits for readers that began before the deletion. */
export const READERS_PATIENCE_MS = 3000;
