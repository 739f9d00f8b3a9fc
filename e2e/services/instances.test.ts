import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Bucket, largeText, WEED } from "../support/bucket";
import { Client, runPath, type Item } from "../support/client";
import type { Env } from "../support/command";
import { OwnPostgres, POSTGRES_BIN } from "../support/own-postgres";
import { queryPostgres } from "../support/postgres";
import { Site } from "../support/site";
import { until } from "../support/wait";
import { event, piece, RunWriter, smallRun } from "../support/writer";

describe.skipIf(POSTGRES_BIN === undefined || WEED === undefined)(
  "instances that share PostgreSQL and a bucket",
  () => {
    let postgres: OwnPostgres;
    let bucket: Bucket;
    let env: Env;
    let sites: Site[] = [];
    let readers: Client[];
    let senders: Client[];

    beforeAll(async () => {
      [postgres, bucket] = await Promise.all([OwnPostgres.start(), Bucket.start()]);
      env = {
        DATABASE_URL: postgres.url,
        RUNGLASS_SETTLE_SECONDS: "2",
        RUNGLASS_STALL_SECONDS: "3",
        ...bucket.env("instances"),
      };
      const first = await Site.create(env);
      env.RUNGLASS_DATA = first.dataDir;
      sites = [first, await Site.create(env)];
      // Together, so that both find the database empty and both try to migrate it.
      await Promise.all(sites.map((site) => site.serve()));
      const [member, ingest] = await Promise.all([first.member("bodies"), first.ingest()]);
      readers = sites.map(({ url }) => new Client(url, member.token));
      senders = sites.map(({ url }) => new Client(url, ingest.token));
    });

    afterAll(async () => {
      await Promise.all(sites.map((site) => site.close()));
      await Promise.all([postgres?.close(), bucket?.close()]);
    });

    const feedOf = (id: string) => `${runPath(id)}/feed?level=bodies`;
    const listeners = () => queryPostgres(postgres.url, "SELECT pid FROM pg_stat_activity WHERE query LIKE 'LISTEN %'");

    /** Sends a batch until it is acknowledged, to each instance in turn. Only 503 and a lost connection are excused. */
    async function deliver(id: string, batch: object, turn: number) {
      for (let attempt = turn; ; attempt++) {
        const reply = await senders[attempt % 2]
          .send("POST", `/api/ingest/runs/${id}`, batch)
          .then(async (response) => ({ status: response.status, text: await response.text() }))
          .catch(() => null);
        if (reply?.status === 200) return;
        if (reply !== null && reply.status !== 503) throw new Error(`An append got ${reply.status}: ${reply.text}`);
        await sleep(100);
      }
    }

    /** Follows a run to its end, resuming on the other instance whenever its stream breaks. */
    async function watch(id: string, turn: number) {
      const items: Item[] = [];
      for (let attempt = turn; items.at(-1)?.type !== "done"; attempt++) {
        const stream = await readers[attempt % 2]
          .stream(`${feedOf(id)}&after=${items.at(-1)?.n ?? 0}`)
          .catch(() => null);
        await stream?.ended;
        items.push(...(stream?.items.filter(({ type }) => type !== "dropped") ?? []));
        await sleep(100);
      }
      return items;
    }

    test("a run is written on one, watched on another and resumed on a third", async () => {
      const third = await Site.start(env);
      sites.push(third);
      const writer = await new RunWriter(senders[0]).append(event("run_created"));
      const stream = await readers[1].stream(feedOf(writer.id));
      await writer.append(piece("a1", "Hel"));
      await until(() => stream.items.length === 2);
      await stream.close();

      await writer.append(event("model_called", { span_id: "a1" }, { response: "Hello" }), event("run_completed"));
      const rest = await new Client(third.url, readers[0].token).items(`${feedOf(writer.id)}&after=2`);
      expect([...stream.items, ...rest]).toEqual(await readers[0].items(feedOf(writer.id)));
      await sites.pop()?.close();
    });

    test("a commit on one instance is announced to the others", async () => {
      const writer = await new RunWriter(senders[0]).append(event("run_created"));
      const listener = new pg.Client(postgres.url);
      const heard: string[] = [];
      await listener.connect();
      listener.on("notification", ({ payload = "" }) => heard.push(payload));
      await listener.query("LISTEN runglass");
      await writer.append(event("run_completed"));
      await until(() => heard.some((payload) => payload.includes(`run:default/${writer.id}`))).finally(() =>
        listener.end(),
      );
    });

    test("two instances that append to one run keep one chain", async () => {
      const traceId = "5b8efff798038103d269b633813fc60c";
      const spanOf = (index: number) => ({
        traceId,
        spanId: (index + 1).toString(16).padStart(16, "0"),
        parentSpanId: index === 0 ? undefined : "1".padStart(16, "0"),
        name: "step",
        startTimeUnixNano: "1794000000000000000",
        endTimeUnixNano: "1794000001000000000",
      });
      // Each span goes to both instances at once.
      const sends = Array.from({ length: 60 }, (_, index) => ({
        resourceSpans: [{ scopeSpans: [{ spans: [spanOf(index)] }] }],
      })).flatMap((body) => senders.map((sender) => sender.send("POST", "/v1/traces", body)));
      expect(new Set((await Promise.all(sends)).map(({ status }) => status))).toEqual(new Set([200]));

      await until(async () => (await readers[0].run(traceId)).evidence === "sealed", "the run to be sealed");
      const replay = await readers[1].items(`${runPath(traceId)}/replay`);
      expect(replay.filter((item) => item.event === "span_recorded")).toHaveLength(60);
      const { parts, steps } = await readers[1].run(traceId);
      expect([steps, replay.filter((item) => item.event === "run_completed").length]).toEqual([60, parts]);
    });

    test("a silent run is marked as stalled although the instance that took it is gone", async () => {
      const writer = await new RunWriter(senders[0]).append(event("run_created"));
      await sites[0].stop("SIGKILL");
      await until(async () => (await readers[1].run(writer.id)).status === "stalled");
      await sites[0].serve();
    });

    test("readiness follows the database", async () => {
      await postgres.stop("fast");
      for (const { anonymous } of sites) expect((await anonymous.fetch("/api/health")).status).toBe(503);
      await postgres.serve();
      for (const { anonymous } of sites) await until(async () => (await anonymous.fetch("/api/health")).ok);
    });

    test("under load, kills, restarts and cuts lose nothing, and no viewer gets a gap or a repeat", async () => {
      const runs = Array.from({ length: 4 }, (_, index) => ({ id: `load-${index}`, answers: [] as string[] }));
      let isLoaded = true;
      async function write({ id, answers }: (typeof runs)[number], index: number) {
        for (let step = 0; isLoaded; step++) {
          const [span_id, response] = [`s${step}`, `answer ${step}`];
          const request = index === 0 && step % 4 === 0 ? largeText(140_000) : "Hi";
          const entries = [piece(span_id, "ans"), event("model_called", { span_id }, { request, response })];
          await deliver(id, { from: 1 + step * 2, entries }, index + step);
          answers.push(response);
          await sleep(30);
        }
        await deliver(id, { from: 1 + answers.length * 2, entries: [event("run_completed")] }, index);
      }
      for (const { id } of runs) await deliver(id, { from: 0, entries: [event("run_created")] }, 0);
      const writing = Promise.all(runs.map(write));
      const watching = Promise.all(runs.map(({ id }, index) => watch(id, index)));

      const faults = [
        ...sites.map((site) => () => site.stop("SIGKILL").then(() => site.serve())),
        () => postgres.stop("immediate").then(() => postgres.serve()),
        () => postgres.stop("fast").then(() => postgres.serve()),
        async () => {
          const cut = await until(async () => ((await listeners()).length === 2 ? listeners() : null), "two listeners");
          for (const { pid } of cut) await queryPostgres(postgres.url, "SELECT pg_terminate_backend($1)", [pid]);
          const isNew = ({ pid }: { pid: number }) => !cut.some((old) => old.pid === pid);
          await until(async () => (await listeners()).filter(isNew).length === 2, "both instances to listen again");
        },
        () => bucket.kill().then(() => bucket.serve()),
      ];
      for (const fault of [async () => {}, ...faults]) {
        await fault();
        const marks = runs.map(({ answers }) => answers.length + 5);
        await Promise.race([
          writing,
          until(() => runs.every(({ answers }, at) => answers.length >= marks[at]), "recovery"),
        ]);
      }
      isLoaded = false;
      await writing;

      for (const [index, seen] of (await watching).entries()) {
        const { id, answers } = runs[index];
        expect(seen.map(({ n }) => n)).toEqual(seen.map((_, at) => at + 1));
        expect(seen).toEqual(await readers[0].items(feedOf(id)));
        expect((await readers[1].items(`${runPath(id)}/replay`)).flatMap((item) => item.text ?? [])).toEqual(answers);
      }
    });

    test("retention runs once, though every instance applies it", async () => {
      for (let index = 0; index < 120; index++)
        await new RunWriter(senders[index % 2], `old-${index}`).append(...smallRun());
      await sites[0].sql(`UPDATE "Run" SET "heardAt" = "heardAt" - 2 * 86400000 WHERE "id" LIKE 'old-%'`);
      await Promise.all(sites.map((site) => site.stop()));
      await sites[0].ok(["project", "set", "default", "--retain-days", "1"]);
      await Promise.all(sites.map((site) => site.serve()));

      await until(
        async () => (await sites[0].sql(`SELECT 1 FROM "Run" WHERE "id" LIKE 'old-%' OR "hidden"`)).length === 0,
      );
      const entries = await sites[0].sql(`SELECT "detail" FROM "AuditEntry" WHERE "actor" = 'retention'`);
      expect(entries.reduce((sum, { detail }) => sum + parseInt(detail), 0)).toBe(120);
    });
  },
);
