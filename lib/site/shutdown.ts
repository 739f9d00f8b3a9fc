import { setMaxListeners } from "node:events";
import { singleton } from "./singleton";

/** Aborted when the server is told to stop. Open streams and background work end on its signal. */
export const shutdown = singleton("shutdown", () => {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
});
