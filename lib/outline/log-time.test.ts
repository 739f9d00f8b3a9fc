import { expect, test } from "vitest";
import { toLogTime } from "./log-time";

test.each([
  ["2026-11-12T10:29:55.123456Z", "2026-11-12T10:29:55.123456Z"],
  ["2026-11-12T10:29:55.123456789+05:30", "2026-11-12T04:59:55.123456Z"],
  ["2026-11-12T10:29:55.1Z", "2026-11-12T10:29:55.100000Z"],
  ["2026-11-12T10:29Z", "2026-11-12T10:29:00.000000Z"],
  ["2026-11-12T10:29:55", null],
  ["2026-13-12T10:29:55Z", null],
  ["12 November", null],
])("%s is written as %s", (given, written) => expect(toLogTime(given)).toBe(written));
