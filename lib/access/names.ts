import * as z from "zod";

/** What people call a team or a token. */
export const label = z
  .string()
  .trim()
  .normalize()
  .regex(/^(?=.*[\p{L}\p{N}])\P{C}{1,100}$/u, "must be 1 to 100 characters on one line, with a letter or digit");
