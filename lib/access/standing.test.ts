import { expect, test } from "vitest";
import { linkStandingOf, standingOf, type HeldGrant } from "./standing";

const NOW = new Date("2030-01-10T00:00:00Z");
const own: HeldGrant = { team: null, level: "names", expires_at: null };
const finance: HeldGrant = { team: "finance", level: "usage", expires_at: null };
const onCall: HeldGrant = { team: "on call", level: "bodies", expires_at: NOW.toISOString() };

test("the highest grant that has not ended gives the level", () => {
  expect(standingOf([own, finance, onCall], "bodies", false, NOW)).toEqual({
    level: "usage",
    grant: finance,
    lowered_by: null,
  });
  expect(standingOf([own, onCall], "bodies", false, new Date(NOW.getTime() - 1)).level).toBe("bodies");
  expect(standingOf([onCall], "bodies", false, NOW)).toEqual({ level: null, grant: null, lowered_by: null });
});

test("of equal grants, the one that lasts is named", () => {
  const brief = { ...finance, team: null, expires_at: "2030-02-01T00:00:00.000Z" };
  expect(standingOf([brief, finance], "bodies", false, NOW).grant).toBe(finance);
  expect(standingOf([finance, brief], "bodies", false, NOW).grant).toBe(finance);
});

test("a ceiling lowers a grant, and a disabled person has nothing", () => {
  expect(standingOf([finance], "names", false, NOW)).toMatchObject({ level: "names", lowered_by: "ceiling" });
  expect(standingOf([finance], null, false, NOW)).toMatchObject({ level: null, lowered_by: "ceiling" });
  expect(standingOf([finance], "bodies", true, NOW)).toMatchObject({ level: null, lowered_by: "disabled" });
});

test("a link gives the lowest of its level, the project's limit and its creator's level", () => {
  const link = {
    level: "usage",
    expiresAt: new Date("2031-01-01"),
    revokedAt: null,
    project: { linkCeiling: "bodies" },
  } as const;
  expect(linkStandingOf(link, "bodies", NOW)).toEqual({ state: "live", level: "usage" });
  expect(linkStandingOf(link, "names", NOW).level).toBe("names");
  expect(linkStandingOf({ ...link, project: { linkCeiling: "names" } }, "bodies", NOW).level).toBe("names");
  expect(linkStandingOf(link, null, NOW)).toEqual({ state: "suspended", level: null });
  expect(linkStandingOf({ ...link, expiresAt: NOW }, "bodies", NOW)).toEqual({ state: "expired", level: null });
  expect(linkStandingOf({ ...link, revokedAt: NOW }, "bodies", NOW)).toEqual({ state: "revoked", level: null });
});
