import * as z from "zod";
import { toLogTime } from "../outline/log-time";

export const moment = z
  .string()
  // An unescaped + in a query arrives as a space.
  .transform((text) =>
    toLogTime(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00Z` : text.replace(/ (?=\d\d:?\d\d$)/, "+")),
  )
  .pipe(z.string("must be an ISO 8601 date, or a time with a zone such as 2026-11-12T10:29:55Z"));
