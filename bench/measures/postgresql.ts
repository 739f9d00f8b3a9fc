import { Client } from "../../e2e/support/client";
import { createDatabase, POSTGRES_URL, queryPostgres } from "../../e2e/support/postgres";
import { Site } from "../../e2e/support/site";
import { ingest, startRunglass, using, type Runglass } from "../support/explorer";
import { timed, usageDuring } from "../support/measure";
import { figure, type Row } from "../support/row";
import { makeLoad } from "../support/workload";
import { begunRun, fanOut } from "./live";

async function databaseBytes(url: string): Promise<number> {
  return Number((await queryPostgres(url, "SELECT pg_database_size(current_database()) AS bytes"))[0].bytes);
}

async function measureInstances(runglass: Runglass, databaseUrl: string, sites: Site[]): Promise<Row> {
  const urls = sites.map(({ url }) => url);
  const pids = sites.map(({ server }) => server?.child.pid as number);
  const load = makeLoad({ seed: "postgresql" });
  const emptyBytes = await databaseBytes(databaseUrl);
  let ms = 0;
  const { cpuSeconds } = await usageDuring(pids, async () => {
    ms = await timed(() => ingest({ ...runglass, urls }, load));
    await runglass.settled([load]);
  });
  const bytes = (await databaseBytes(databaseUrl)) - emptyBytes;
  const p99 = await fanOut(
    await begunRun(runglass),
    urls.map((url) => new Client(url, runglass.engineer.token)),
  );
  const figures = [
    figure((load.spans / ms) * 1000, "spans/s"),
    figure((cpuSeconds / load.spans) * 1000, "s"),
    figure(bytes / load.spans, "bytes"),
    figure(p99, "ms"),
  ];
  return {
    work: `PostgreSQL, ${urls.length === 1 ? "one instance" : "two instances"}: speed, Runglass's CPU for 1,000 spans, disk for a span, p99 to 1,000 viewers`,
    ours: figures.join(", "),
  };
}

export async function* measurePostgresql(): AsyncGenerator<Row> {
  if (POSTGRES_URL === undefined)
    return console.error("Left out: PostgreSQL. Set RUNGLASS_TEST_POSTGRES to a server's address.");
  for (const isPair of [false, true]) {
    const database = await createDatabase(POSTGRES_URL);
    const env = { DATABASE_URL: database.url, RUNGLASS_SETTLE_SECONDS: "2" };
    yield await using(startRunglass(env), (first) =>
      isPair
        ? using(Site.start({ ...env, RUNGLASS_DATA: first.site.dataDir }), (second) =>
            measureInstances(first, database.url, [first.site, second]),
          )
        : measureInstances(first, database.url, [first.site]),
    ).finally(database.drop);
  }
}
