// Rows that a search reads show in how long it takes, and PostgreSQL's planner would read those of hidden projects.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { idsFor } from "../support/finding";
import { POSTGRES_URL } from "../support/postgres";
import { Site, type Member } from "../support/site";
import { exportSpans, newTraceId, span } from "../support/spans";
import { until } from "../support/wait";

const RUNS = 4000;
const PROJECTS = ["default", "billing", "support", "travel"];

describe.runIf(POSTGRES_URL)("on PostgreSQL, beside a large hidden project", () => {
  let site: Site;
  let viewer: Member;
  const own = newTraceId();

  const asked = (prompt: string, user: string) => (traceId: string) =>
    span(traceId, 1, { attributes: { "openinference.span.kind": "AGENT", "input.value": prompt, "user.id": user } });
  const [refund, other] = [asked("A refund, please", "buyer"), asked("Hello", "visitor")];

  /** Stops the site, since a connection reports its counts as it closes. */
  async function rowsRead() {
    await site.stop();
    const others = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`;
    await until(async () => (await site.sql(others)).length === 0, "the site's connections to close");
    const [{ rows }] = await site.sql(
      `SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname = ANY($1))
            + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = ANY($1)) AS "rows"`,
      ["Search", "Label"],
    );
    return Number(rows);
  }

  beforeAll(async () => {
    site = await Site.start();
    viewer = await site.member(null);
    for (const project of ["hidden", ...PROJECTS.slice(1)]) await site.addProject(project);
    for (const project of PROJECTS) await site.grant(viewer.email, project, "bodies");
    await exportSpans(await site.ingest("hidden"), ...Array.from({ length: RUNS }, newTraceId).map(refund));
    await exportSpans(await site.ingest(), refund(own), ...Array.from({ length: RUNS }, newTraceId).map(other));
    await site.sql("ANALYZE");
  });
  afterAll(() => site.close());

  test.each<Record<string, string>>([{ q: "refund" }, { user: "buyer" }, { q: "refund please", user: "buyer" }])(
    "a search for %o reads none of its rows",
    async (filter) => {
      const before = await rowsRead();
      await site.serve();
      expect(await idsFor(viewer, filter)).toEqual([own]);
      const read = (await rowsRead()) - before;
      expect(read).toBeGreaterThan(0);
      expect(read).toBeLessThan(50);
    },
  );
});
