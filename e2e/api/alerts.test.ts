import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { emptyIndex } from "@/lib/db/empty-index";
import { checkRuns, checkSpending } from "@/lib/features/alerts/check";
import { attempt, dueDeliveries, forgetOldDeliveries, gatherNotices } from "@/lib/features/alerts/deliver";
import { ALERT_KINDS } from "@/lib/features/alerts/kinds";
import { newSigningSecret, postMessage } from "@/lib/features/alerts/post";
import { upgradeJobId } from "@/lib/store/jobs/progress";
import { reindexing } from "@/lib/store/jobs/reindex";
import { finishJob } from "@/lib/store/jobs/runner";
import { secondsIn } from "../support/explorer";
import { folderOf } from "../support/files";
import { tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import { must, Office, problemOf } from "../support/office";
import { TO_STALL } from "../support/site";
import { chat, exportOf, newTraceId, span } from "../support/spans";
import { startReceiver } from "../support/webhook";
import { event, RunWriter } from "../support/writer";

let site: LocalSite, admin: Office, receiver: Awaited<ReturnType<typeof startReceiver>>, project: string;
beforeAll(async () => {
  receiver = await startReceiver();
  site = await LocalSite.start({ RUNGLASS_ALERT_HOSTS: `${new URL(receiver.url).host},hooks.test` });
  admin = await Office.withToken(site);
});
beforeEach(async () => {
  project = await admin.add("project");
  Object.assign(receiver, { status: 200, headers: {} });
});
afterAll(() => (receiver.close(), site.close()));

const alerts = () => `/api/projects/${project}/alerts`;
const add = (when: string, terms: object = {}) =>
  must(admin.send("POST", alerts(), { when, url: `${receiver.url}/${project}`, ...terms }));
const fail = (id: string, error: string, tool = "lookup") => tell(site, id, { error, tool }, project);

/** Does what the server does in the background, for some seconds. Gives the project's new messages. */
async function heardWithin(seconds: number) {
  const before = receiver.messagesTo(`/${project}`).length;
  for (const part of [0.5, 0.25, 0.25]) {
    await site.pass(seconds * part);
    await checkRuns();
    await checkSpending();
    await gatherNotices();
    for (const delivery of await dueDeliveries()) await attempt(delivery);
  }
  return receiver.messagesTo(`/${project}`).slice(before);
}

test("a new problem is announced once, signed, with its class and without its words", async () => {
  const { secret } = await add("new_problem");
  await fail("first", "TimeoutError: the vault did not answer");
  const [message, ...others] = await heardWithin(15);
  expect([message.text, others]).toEqual([expect.stringMatching(/^\*New problem in .*TimeoutError in lookup/), []]);
  const { body, headers } = receiver.heard.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toEqual(message);
  expect(body).not.toContain("vault");

  await fail("second", "TimeoutError: again");
  expect(await heardWithin(60)).toEqual([]);
  await must(
    admin.send("PATCH", `/api/projects/${project}/problems/${message.data.problems[0].id}`, { state: "resolved" }),
  );
  await site.pass(1);
  await fail("third", "TimeoutError: and again");
  expect(await heardWithin(15)).toMatchObject([{ text: expect.stringContaining("has returned") }]);
});

test("a day's cost leads to the overview of that day, in the alert's zone", async () => {
  await add("daily_cost", { limit: 0, level: "usage", zone: "Asia/Kolkata" });
  await tell(site, "priced", {}, project);
  const [{ text }] = await heardWithin(15);
  expect(decodeURIComponent(text)).toContain(
    `/p/${project}?since=2026-11-11T18:30:00Z&amp;until=2026-11-12T18:30:00Z|`,
  );
});

test("an outage is one message, and an import none", async () => {
  await add("new_problem");
  const failed = exportOf(span(newTraceId(), 1, { attributes: chat("gpt-4o", 1, 1), status: { code: 2 } }));
  await site.ok(["import", folderOf([["traces.json", JSON.stringify(failed)]]), "--project", project]);
  expect((await admin.json(`/api/projects/${project}/problems`)).problems).not.toEqual([]);
  expect(await heardWithin(60)).toEqual([]);
  for (let at = 0; at < 12; at++) await fail(`down-${at}`, "ConnectionError: refused", `tool_${at}`);
  expect(await heardWithin(60)).toMatchObject([
    { text: expect.stringMatching(/12 new problems.*\/problems\|and 2 more>/s) },
  ]);
});

test("a message that fails is tried again under its id, the log says so, and a redirect is not followed", async () => {
  const { id } = await add("new_problem");
  receiver.status = 307;
  await fail("first", "KeyError: 'a'");
  await heardWithin(8);
  expect(await logOf(id)).toMatchObject([
    { state: "pending", status: 307, error: expect.stringContaining("not followed") },
  ]);
  receiver.status = 204;
  expect(await heardWithin(60)).toHaveLength(1);
  const [delivered] = await logOf(id);
  expect(delivered).toMatchObject({ state: "delivered", attempts: 2, id: receiver.heard.at(-2).headers["webhook-id"] });
  expect(receiver.heard.map(({ path }) => path)).not.toContain("/elsewhere");
});

test("an alert is never above its owner's level today, and a run's words stay words", async () => {
  await add("new_problem", { level: "bodies" });
  await fail("first", "ValueError: <!channel> the vault");
  expect((await heardWithin(15))[0].text).toContain("&lt;!channel&gt; the vault");
  await admin.grant({ user: admin.email }, "names", { project });
  await fail("second", "TypeError: the vault");
  expect(JSON.stringify(await heardWithin(15))).toMatch(/^(?!.*vault).*TypeError/);
  expect(await problemOf(admin.send("POST", alerts(), { when: "stalled", url: receiver.url, level: "usage" }))).toBe(
    "403 level_too_high",
  );
});

test("a retry follows its owner's level, and ends with their access", async () => {
  const owner = await site.member("bodies", { project, admin: true });
  const terms = { when: "new_problem", level: "bodies", url: `${receiver.url}/${project}` };
  const { id } = await must(owner.send("POST", alerts(), terms));
  receiver.status = 503;
  await fail("first", "ValueError: the vault");
  expect(JSON.stringify(await heardWithin(8))).toContain("vault");
  await admin.grant({ user: owner.email }, "names", { project });
  expect(JSON.stringify(await heardWithin(8))).toMatch(/^(?!.*vault).*ValueError/);
  await site.sql(`UPDATE "User" SET "disabledAt" = "createdAt" WHERE "email" = '${owner.email}'`);
  expect([await heardWithin(600), await logOf(id)]).toMatchObject([[], [{ state: "dropped" }]]);
});

test("a score sets off an alert on a view", async () => {
  const key = await site.ingest(project);
  const rate = (id: string, value: boolean) =>
    must(key.send("POST", `/api/ingest/runs/${id}/scores`, { name: "helpful", value }));
  await tell(site, "earlier", {}, project).then(() => rate("earlier", true));
  const view = await must(
    admin.send("POST", "/api/views", { project, name: "Unhelpful", filter: { score: "helpful=no" } }),
  );
  await add("view", { view: view.id, level: "usage" });
  await tell(site, "rated", {}, project);
  expect(await heardWithin(600)).toEqual([]);
  await rate("rated", false);
  expect(await heardWithin(15)).toMatchObject([{ data: { view: { name: "Unhelpful" }, runs: [{ id: "rated" }] } }]);
});

test("a run that goes on and waits again is announced again", async () => {
  await add("waiting");
  const writer = new RunWriter(await admin.key(project), "twice");
  await writer.append(event("run_created", {}, undefined, secondsIn(0)), pauseAt(1));
  expect(await heardWithin(15)).toHaveLength(1);
  expect(await heardWithin(120)).toHaveLength(0);
  await writer.append(event("step_started", { span_id: "next" }, undefined, secondsIn(2)), pauseAt(3));
  expect(await heardWithin(15)).toHaveLength(1);
});

const pauseAt = (second: number) =>
  event("run_completed", { runglass: { waiting: true } }, undefined, secondsIn(second));
const goOnAt = (second: number) => event("step_started", { span_id: `at-${second}` }, undefined, secondsIn(second));
const begin = async (id: string) =>
  (await site.writer(id, project)).append(event("run_created", {}, undefined, secondsIn(0)));
const remove = (how: "erase" | "delete", value: string) =>
  must(admin.send("POST", `/api/storage/${how}`, { by: "run", project, value }));
const logOf = async (id: string) => (await admin.json(`${alerts()}/${id}/deliveries`)).deliveries;

test("a message that is sent late tells only of the runs that still wait", async () => {
  const { id } = await add("waiting");
  const [approved, left] = [await begin("approved"), await begin("left")];
  for (const writer of [approved, left]) await writer.append(pauseAt(1));
  receiver.status = 503;
  expect((await heardWithin(8))[0].text).toContain("2 runs wait");
  await approved.append(goOnAt(2));
  expect((await heardWithin(8))[0].data).toMatchObject({ count: 1, runs: [{ id: "left" }] });
  await left.append(goOnAt(2));
  expect(await heardWithin(120)).toEqual([]);
  expect(await logOf(id)).toMatchObject([{ state: "dropped", count: 1 }]);
});

test("a run that waits anew while a message about it is retried is told of once", async () => {
  await add("waiting");
  const writer = await begin("again");
  await writer.append(pauseAt(1));
  receiver.status = 503;
  await heardWithin(120);
  await writer.append(goOnAt(2), pauseAt(3));
  await heardWithin(8);
  receiver.status = 200;
  expect(await heardWithin(3600)).toHaveLength(1);
});

test("a retry does not say that an erased run matches a search, and tells of the problems that are left", async () => {
  const view = await must(admin.send("POST", "/api/views", { project, name: "Vault", filter: { q: "vault" } }));
  await add("view", { view: view.id, level: "bodies" });
  await add("new_problem");
  await tell(site, "erased", { prompt: "the vault" }, project);
  for (let at = 0; at < 11; at++) await fail(`down-${at}`, "ConnectionError: refused", `tool_${at}`);
  receiver.status = 503;
  expect((await heardWithin(8)).map(({ data }) => data.count).sort()).toEqual([1, 11]);
  await remove("erase", "erased");
  for (let at = 0; at < 10; at++) await remove("delete", `down-${at}`);
  receiver.status = 200;
  expect(await heardWithin(60)).toMatchObject([{ data: { count: 1, problems: [{ step: "tool_10" }] } }]);
});

test("a problem that was gone before it could be told is announced when it next happens", async () => {
  await add("new_problem");
  await fail("first", "KeyError: a");
  receiver.status = 503;
  await heardWithin(8);
  await remove("delete", "first");
  receiver.status = 200;
  expect(await heardWithin(60)).toEqual([]);
  await fail("second", "KeyError: a");
  expect(await heardWithin(15)).toMatchObject([{ data: { runs: [{ id: "second" }] } }]);
});

test("what is owed at an upgrade is sent once its runs are indexed again", async () => {
  const view = await must(admin.send("POST", "/api/views", { project, name: "Lookups", filter: { tool: "lookup" } }));
  await add("view", { view: view.id, level: "bodies" });
  await add("new_problem");
  await fail("retried", "KeyError: a");
  receiver.status = 503;
  expect(await heardWithin(8)).toHaveLength(2);
  await fail("unchecked", "TypeError: a");
  for (const statement of emptyIndex(site.env.DATABASE_URL ? "postgresql" : "sqlite").split(";"))
    await site.sql(statement);
  receiver.status = 200;
  expect(await heardWithin(600)).toEqual([]);
  await finishJob(reindexing, await upgradeJobId());
  const told = (await heardWithin(600)).map(({ type, data }) => `${type} ${data.runs.map(({ id }) => id)}`);
  expect(told.sort()).toEqual([
    "alert.new_problem retried",
    "alert.new_problem unchecked",
    "alert.view retried",
    "alert.view unchecked",
  ]);
});

test("an alert on someone's view is silent while that is not shared, and says so", async () => {
  const author = await site.member("names", { project });
  const view = await must(author.send("POST", "/api/views", { project, name: "All", shared: true }));
  const share = (shared: boolean) => must(author.send("PATCH", `/api/views/${view.id}`, { shared }));
  await add("view", { view: view.id });
  await share(false);
  await tell(site, "unshared", {}, project);
  expect(await heardWithin(600)).toEqual([]);
  await share(true);
  await tell(site, "shared", {}, project);
  expect(await heardWithin(15)).toMatchObject([{ data: { runs: [{ id: "shared" }] } }]);
  await must(author.send("DELETE", `/api/views/${view.id}`));
  await tell(site, "deleted", {}, project);
  expect(await heardWithin(600)).toEqual([]);
  expect((await admin.json(alerts())).alerts[0].silenced).toContain("has been deleted");
});

test("each stall of a run is announced once, also if the run is erased and scored", async () => {
  await add("stalled");
  const writer = await begin("slow");
  await site.pass(TO_STALL);
  expect(await heardWithin(15)).toHaveLength(1);
  await writer.append(goOnAt(1));
  await site.pass(TO_STALL);
  expect(await heardWithin(15)).toHaveLength(1);
  await remove("erase", "slow");
  await must((await site.ingest(project)).send("POST", "/api/ingest/runs/slow/scores", { name: "ok", value: false }));
  expect([...(await heardWithin(1200)), ...(await heardWithin(3 * 86_400))]).toEqual([]);
});

test("a failure rate that rises again within the hour is told in the next", async () => {
  await add("failure_rate", { limit: 5 });
  await site.pass(3600 - ((Date.now() / 1000) % 3600));
  await fail("blip", "KeyError: a");
  for (let at = 0; at < 9; at++) await tell(site, `fine-${at}`, {}, project);
  expect(await heardWithin(15)).toHaveLength(1);
  for (let at = 9; at < 19; at++) await tell(site, `fine-${at}`, {}, project);
  await fail("outage", "KeyError: a");
  expect(await heardWithin(3600)).toEqual([]);
  await fail("still", "KeyError: a");
  expect(await heardWithin(15)).toMatchObject([{ data: { failure_rate: { failed: 3, runs: 22 } } }]);
  await site.pass(3600);
  await fail("and-still", "KeyError: a");
  expect(await heardWithin(15)).toEqual([]);
});

test("a failure rate is told as it is when the message goes out, and as past once it has fallen", async () => {
  await add("failure_rate", { limit: 50 });
  for (let at = 0; at < 10; at++) await fail(`down-${at}`, "KeyError: a");
  receiver.status = 503;
  await heardWithin(8);
  for (let at = 0; at < 6; at++) await tell(site, `fine-${at}`, {}, project);
  expect((await heardWithin(8)).at(-1).text).toContain("is 62.5%:* 10 of the latest 16 runs failed");
  for (let at = 6; at < 10; at++) await tell(site, `fine-${at}`, {}, project);
  receiver.status = 200;
  expect((await heardWithin(120))[0].text).toMatch(/was 100%.*It is 50% now/);
});

test("runs that are sealed after a hundred others have ended do not count among the latest", async () => {
  const key = await site.ingest(project);
  const send = (count: number, code: number) => {
    const spans = Array.from({ length: count }, () =>
      span(newTraceId(), 1, { attributes: chat("gpt-4o", 1, 1), status: { code } }),
    );
    return must(key.send("POST", "/v1/traces", exportOf(...spans)));
  };
  await add("failure_rate", { limit: 5 });
  await send(9, 2);
  await heardWithin(20);
  await send(100, 1);
  expect([...(await heardWithin(8)), ...(await heardWithin(15))]).toEqual([]);
  await send(6, 2);
  expect(await heardWithin(15)).toMatchObject([{ data: { failure_rate: { failed: 6, runs: 100 } } }]);
});

const spend = (id: string) =>
  event("model_called", { span_id: id, model: "gpt-4o", input_tokens: 100_000, output_tokens: 0 }, {}, secondsIn(1));

test("a run that is still spending sets off a day's cost, which each attempt sums anew", async () => {
  const { id } = await add("daily_cost", { limit: 0.3, level: "usage" });
  const writer = await begin("runaway");
  await writer.append(spend("a"));
  expect(await heardWithin(15)).toEqual([]);
  await writer.append(spend("b"));
  receiver.status = 503;
  expect((await heardWithin(8))[0].data.days).toMatchObject([{ cost_usd: 0.5 }]);
  await writer.append(spend("c"));
  expect((await heardWithin(8))[0].data.days).toMatchObject([{ cost_usd: 0.75 }]);
  await remove("delete", "runaway");
  receiver.status = 200;
  expect([await heardWithin(120), await logOf(id)]).toMatchObject([[], [{ state: "dropped" }]]);
  await (await begin("next")).append(spend("a"), spend("b"));
  expect(await heardWithin(15)).toHaveLength(1);
});

const change = (id: string, terms: object, who = admin) => who.send("PATCH", `${alerts()}/${id}`, terms);

test("a paused alert sends only tests, and tells of a problem of that time when it next happens", async () => {
  const { id } = await add("new_problem");
  await must(change(id, { paused: true }, await site.member(null, { admin: true })));
  await fail("during", "KeyError: a");
  expect(await heardWithin(60)).toEqual([]);
  expect((await admin.json(alerts())).alerts).toMatchObject([{ paused: true, owner: admin.email }]);
  expect(await must(admin.send("POST", `${alerts()}/${id}/test`))).toMatchObject({ state: "delivered" });
  await must(change(id, { paused: false }));
  expect(await heardWithin(60)).toEqual([]);
  await fail("after", "KeyError: a");
  expect(await heardWithin(15)).toMatchObject([{ data: { runs: [{ id: "after" }] } }]);
});

async function end(name: string, failed: number, fine: number) {
  for (let at = 0; at < failed; at++) await fail(`${name}-failed-${at}`, "KeyError: a");
  for (let at = 0; at < fine; at++) await tell(site, `${name}-fine-${at}`, {}, project);
  return heardWithin(8);
}

test("a failure rate is counted anew after a pause, and is held to its limit of today", async () => {
  const { id } = await add("failure_rate", { limit: 90 });
  await end("before", 9, 0);
  for (const paused of [true, false]) await must(change(id, { paused }));
  expect(await end("after", 5, 5)).toEqual([]);
  await must(change(id, { limit: 20 }));
  receiver.status = 503;
  expect(await end("lowered", 0, 1)).toMatchObject([{ data: { failure_rate: { failed: 5, runs: 11, limit: 20 } } }]);
  await must(change(id, { limit: 60 }));
  expect([await heardWithin(120), await logOf(id)]).toMatchObject([[], [{ state: "dropped" }]]);
});

test("a day that has been reported is reported again when it passes a raised limit", async () => {
  const { id } = await add("daily_cost", { limit: 0.2, level: "usage" });
  const writer = await begin("runaway");
  await writer.append(spend("a"));
  expect(await heardWithin(15)).toHaveLength(1);
  await must(change(id, { limit: 0.4 }));
  expect(await heardWithin(15)).toEqual([]);
  await writer.append(spend("b"));
  expect(await heardWithin(90)).toMatchObject([{ data: { days: [{ cost_usd: 0.5, limit: 0.4 }] } }]);
  expect(await problemOf(change(id, { level: "names" }))).toBe("400 invalid_request");
});

test("only an admin with an alert's level may edit it, and a waiting message follows it to its new address", async () => {
  const { id, secret } = await add("new_problem", { level: "bodies", url: `${receiver.url}/old` });
  Object.assign(receiver, { status: 503, headers: { "retry-after": "3600" } });
  await fail("first", "ValueError: the vault");
  await heardWithin(8);
  receiver.status = 200;
  const editor = await site.member("usage", { project, admin: true });
  const url = `${receiver.url}/${project}`;
  for (const terms of [{ url }, { level: "names" }])
    expect(await problemOf(change(id, terms, editor))).toBe("403 level_too_high");
  expect(await problemOf(change(id, { url: "http://127.0.0.1:9/unlisted" }))).toMatch(/^400/);

  await must(change(id, { level: "usage" }));
  expect(await problemOf(change(id, { level: "bodies" }, editor))).toBe("403 level_too_high");
  await must(change(id, { url }, editor));
  const [message] = await heardWithin(8);
  const { body, headers } = receiver.heard.at(-1);
  expect(new Webhook(secret).verify(body, headers)).toEqual(message);
  expect(body).toMatch(/^(?!.*vault).*ValueError/);
  expect((await admin.json(alerts())).alerts).toMatchObject([{ owner: editor.email, level: "usage" }]);
});

const DOWN = { status: 503, headers: { "retry-after": "3600" } };

test.each<[string, object]>([
  ["new_problem", {}],
  ["daily_cost", { limit: 0, level: "usage" }],
  ["failure_rate", { limit: 10 }],
])("what an alert on %s dropped during a pause is reported if it goes on", async (when, terms) => {
  const { id } = await add(when, terms);
  receiver.status = 503;
  expect(await end("before", 5, 5)).not.toEqual([]);
  receiver.status = 200;
  await must(change(id, { paused: true }));
  expect([await heardWithin(120), await logOf(id)]).toMatchObject([[], [{ state: "dropped" }]]);
  await must(change(id, { paused: false }));
  expect(await end("after", 5, 5)).toHaveLength(1);
});

test("a waiting message outlasts a pause in which its receiver is repaired and tested", async () => {
  const { id } = await add("failure_rate", { limit: 10, url: `${receiver.url}/old` });
  Object.assign(receiver, DOWN);
  await end("before", 5, 5);
  receiver.status = 200;
  await must(change(id, { paused: true }));
  await must(change(id, { url: `${receiver.url}/${project}` }));
  await must(admin.send("POST", `${alerts()}/${id}/test`));
  expect(await heardWithin(8)).toEqual([]);
  await must(change(id, { paused: false }));
  const [{ text, data }] = await heardWithin(8);
  expect(text).toMatch(/was 50%.*the limit is 10%\. </s);
  expect(data.failure_rate).toEqual({ percent: 50, failed: 5, runs: 10, limit: 10, percent_now: null });
});

test("a rate whose message waits is told once under a new limit that it is over by now", async () => {
  const { id } = await add("failure_rate", { limit: 10 });
  Object.assign(receiver, DOWN);
  await end("first", 2, 8);
  await end("worse", 10, 0);
  receiver.status = 200;
  await must(change(id, { limit: 40, url: `${receiver.url}/${project}` }));
  expect(await heardWithin(8)).toMatchObject([{ data: { failure_rate: { percent: 60, limit: 40 } } }]);
  await site.pass(3600);
  expect(await end("later", 1, 0)).toEqual([]);
});

test("a rate is counted anew when its alert is taken over from an owner who lost their level", async () => {
  const owner = await site.member("names", { project, admin: true });
  const terms = { when: "failure_rate", limit: 10, url: `${receiver.url}/${project}` };
  const { id } = await must(owner.send("POST", alerts(), terms));
  expect(await end("before", 5, 5)).toHaveLength(1);
  await admin.grant({ user: owner.email }, null, { project });
  await site.pass(3600);
  await must(change(id, { limit: 10 }));
  expect(await end("after", 10, 0)).toMatchObject([{ data: { failure_rate: { failed: 10, runs: 10 } } }]);
});

test.each([
  ["before", 0],
  ["after", 120],
])("a day whose message waits is told once under a new limit, with a run %s its attempt", async (_, seconds) => {
  const { id } = await add("daily_cost", { limit: 0.1, level: "usage" });
  Object.assign(receiver, { status: 503, headers: { "retry-after": "100" } });
  const writer = await begin("runaway");
  await writer.append(spend("a"));
  await heardWithin(8);
  receiver.status = 200;
  await must(change(id, { limit: 0.2 }));
  const heard = await heardWithin(seconds);
  await writer.append(spend("b"));
  heard.push(...(await heardWithin(80)), ...(await heardWithin(200)));
  expect(heard).toMatchObject([{ data: { days: [{ limit: 0.2 }] } }]);
});

test("an edit of an alert that someone has changed since it was read is refused", async () => {
  const { id } = await add("new_problem");
  const read = async () => (await admin.json(alerts())).alerts[0];
  const { revision } = await read();
  const other = await site.member("names", { project, admin: true });
  await must(change(id, { url: `${receiver.url}/theirs` }, other));
  expect(await problemOf(change(id, { level: "bodies", revision }))).toBe("409 alert_changed");
  const seen = await read();
  expect(seen).toMatchObject({ level: "names", owner: other.email });

  await must(change(id, { paused: true }, other));
  await must(change(id, { level: "bodies", revision: seen.revision }));
  expect(await read()).toMatchObject({ level: "bodies", paused: true });
});

test("a score on an old run is no news to an alert that does not ask for scores", async () => {
  const key = await site.ingest(project);
  const score = (id: string) => must(key.send("POST", `/api/ingest/runs/${id}/scores`, { name: "ok", value: true }));
  await tell(site, "before", {}, project);
  await site.pass(1);
  const view = await must(admin.send("POST", "/api/views", { project, name: "Lookups", filter: { tool: "lookup" } }));
  await add("view", { view: view.id, level: "bodies" });
  await add("daily_cost", { limit: 0, level: "usage" });
  await score("before");
  expect(await heardWithin(15)).toEqual([]);
  await tell(site, "after", {}, project);
  expect(await heardWithin(15)).toHaveLength(2);
  await site.pass(31 * 86_400);
  await forgetOldDeliveries();
  await score("after");
  expect(await heardWithin(15)).toEqual([]);
});

test("a problem that is older than the alert does not become new when its first runs are deleted", async () => {
  await fail("old", "KeyError: a");
  await site.pass(1);
  await add("new_problem");
  await fail("later", "KeyError: a");
  await heardWithin(15);
  await remove("delete", "old");
  await fail("latest", "KeyError: a");
  expect(await heardWithin(15)).toEqual([]);
});

test("a retry leaves out the problems that have been dealt with, and one that has returned is told once", async () => {
  await add("new_problem");
  for (const tool of ["ignored", "resolved", "returned", "open"]) await fail(tool, "KeyError: a", tool);
  receiver.status = 503;
  for (const { id, step } of (await heardWithin(8))[0].data.problems) {
    const state = step === "returned" ? "resolved" : step;
    await must(admin.send("PATCH", `/api/projects/${project}/problems/${id}`, { state }));
  }
  await site.pass(1);
  await fail("again", "KeyError: a", "returned");
  receiver.status = 200;
  const told = (await heardWithin(60)).map(({ data }) => data.problems.map(({ step }) => step).join());
  expect(told.sort()).toEqual(["open", "returned"]);
});

test("a receiver that is gone is not tried again, and one that asks for a pause gets it, until a test arrives", async () => {
  const { id } = await add("new_problem");
  receiver.status = 410;
  await fail("first", "KeyError: a");
  expect(await heardWithin(600)).toHaveLength(1);
  expect(await logOf(id)).toMatchObject([{ state: "failed", status: 410 }]);

  Object.assign(receiver, { status: 429, headers: { "retry-after": "1800" } });
  await fail("second", "TypeError: a");
  expect([...(await heardWithin(15)), ...(await heardWithin(600))]).toHaveLength(1);
  receiver.status = 200;
  await must(admin.send("POST", `${alerts()}/${id}/test`));
  expect(await heardWithin(1)).toMatchObject([{ text: expect.stringContaining("TypeError") }]);
});

test("the runs that a message has no room for are behind a link to the view's list", async () => {
  const filter = { status: ["failed", "stalled"] };
  await add("view", { view: (await must(admin.send("POST", "/api/views", { project, name: "Bad", filter }))).id });
  for (let at = 0; at < 11; at++) await fail(`down-${at}`, "KeyError: a");
  const [{ text }] = await heardWithin(15);
  expect(text).toContain(`/?status=failed&amp;status=stalled&amp;project=${project}|and 1 more>`);
});

test("a private address is refused unless it is listed, and a name is looked up once", async () => {
  const other = await startReceiver();
  expect(await problemOf(admin.send("POST", alerts(), { when: "stalled", url: other.url }))).toBe(
    "400 private_address",
  );
  let lookups = 0;
  const toLoopback = async () => (lookups++, [{ address: "127.0.0.1", family: 4 }]);
  const post = (host: string) =>
    postMessage({ url: other.url.replace("127.0.0.1", host), secret: newSigningSecret() }, "msg_1", "{}", toLoopback);
  expect([(await post("other.test")).error, other.heard]).toEqual([expect.stringContaining("private"), []]);
  expect([await post("hooks.test"), lookups]).toEqual([{ status: 200, error: null }, 2]);
  other.close();
});

test.each(["names", "usage"])(
  "runs that differ only in what %s hides give the same message of each kind",
  async (level) => {
    const kinds = ALERT_KINDS.filter((kind) => level === "usage" || kind !== "daily_cost");
    const sides = [];
    for (const side of [1, 2]) {
      project = await admin.add("project");
      const view = await must(
        admin.send("POST", "/api/views", { project, name: "Failed", filter: { status: "failed" } }),
      );
      const terms = { failure_rate: { limit: 50 }, daily_cost: { limit: 0 }, view: { view: view.id } };
      for (const kind of kinds) await add(kind, { level, ...terms[kind] });

      const words = "hidden ".repeat(side);
      const about = { title: words, user: words, release: words, tags: [words] };
      const begun = event("run_created", { agent: "support", runglass: about }, undefined, secondsIn(0));
      await tell(site, "priced", { about, prompt: words, tokens: level === "usage" ? 100 : 100 * side }, project);
      for (let at = 0; at < 10; at++) await tell(site, `failed-${at}`, { error: `KeyError: ${words}`, about }, project);
      await admin.record(
        [begun, event("run_completed", { runglass: { waiting: true } }, undefined, secondsIn(1))],
        project,
        "paused",
      );
      await admin.record([begun], project, "silent");

      const messages = [...(await heardWithin(15)), ...(await heardWithin(3600))];
      expect(messages.map(({ type }) => type).sort()).toEqual(kinds.map((kind) => `alert.${kind}`).sort());
      const own = new RegExp(
        `${project}|${view.id}|"(alert|timestamp)":"[^"]+"${messages.flatMap(({ data }) => data.problems ?? []).map(({ id }) => `|${id}`)}`,
        "g",
      );
      sides.push(messages.map((message) => JSON.stringify(message).replace(own, "")).sort());
    }
    expect(sides[0]).toEqual(sides[1]);
  },
);
