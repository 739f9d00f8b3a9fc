import { Annotation, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { afterAll, beforeAll, expect, test } from "vitest";
import { recordExpiries } from "@/lib/access/requests/decide";
import { Runglass } from "@/sdk/src";
import { chatTurn } from "../support/chat-run";
import { runPath } from "../support/client";
import { secondsIn, step } from "../support/explorer";
import { idsFor } from "../support/finding";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { must, Office, problemOf } from "../support/office";
import { approve, ask, endIn } from "../support/requests";
import { PASSWORD } from "../support/site";
import { event } from "../support/writer";

const CALLER = { user: "caller@example.com", thread_id: "chat", metadata: { customer: "north", note: "backstage" } };

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
  await admin.record(chatTurn("Where is it?", "In Zürich.", CALLER), "default", "first");
  await admin.record(chatTurn("And now?", "In Genève.", CALLER, 60), "default", "second");
  await admin.record(
    chatTurn("Who am I?", "Someone else.", { ...CALLER, user: "other@example.com" }, 120),
    "default",
    "intruder",
  );
  await admin.record(chatTurn("Hello?", "Hi."), "default", "apart");
});
afterAll(() => site.close());

const levelsOf = (reader) => Promise.all(["first", "second", "apart"].map(async (id) => (await reader.run(id)).level));
const setAudiences = (change: object) => admin.admin("PATCH", "projects/default/audiences", change);

test("an approval opens one run or its thread, cannot be passed on, ends, and is in the audit log", async () => {
  const [one, whole] = [await site.member("names"), await site.member("names")];
  const request = await ask(one, "first");
  expect(await levelsOf(one)).toEqual(["names", "names", "names"]);
  expect(await problemOf(one.send("POST", `/api/requests/${request}/approve`, { minutes: 10 }))).toMatch(/^40[34]/);
  expect(await problemOf(admin.send("POST", `/api/requests/${request}/approve`, { minutes: 9 }))).toBe(
    "400 invalid_request",
  );
  await approve(admin, request);
  await approve(admin, await ask(whole, "first", { thread: true, level: "usage" }));
  expect([await levelsOf(one), await levelsOf(whole)]).toEqual([
    ["bodies", "names", "names"],
    ["usage", "usage", "names"],
  ]);
  expect(await idsFor(one, "q=Zürich")).toEqual([]);
  await expect(share(one, "first", "bodies")).rejects.toThrow("403");

  await endIn(site, request, -1);
  expect(await levelsOf(one)).toEqual(["names", "names", "names"]);
  const { entries } = await admin.json("/api/admin/audit?kind=changes");
  expect(entries.map(({ action }) => action)).toEqual(expect.arrayContaining(["request.create", "request.approve"]));
});

test("nobody decides their own request, and a refusal, a withdrawal and each kind of end are recorded", async () => {
  const asker = await site.member("names", { admin: true });
  const own = await ask(asker, "apart");
  expect(await problemOf(asker.send("POST", `/api/requests/${own}/approve`, { minutes: 10 }))).toBe("403 own_request");
  await must(admin.send("POST", `/api/requests/${own}/decline`, {}));
  await must(asker.send("DELETE", `/api/requests/${await ask(asker, "apart")}`));
  await must(admin.send("DELETE", `/api/requests/${await approve(admin, await ask(asker, "apart"))}`));
  expect((await asker.run("apart")).level).toBe("names");
  await endIn(site, await approve(admin, await ask(asker, "apart")), -1);
  await recordExpiries();

  const { entries } = await admin.json("/api/admin/audit?kind=changes&run=apart");
  expect(
    entries
      .map(({ action }) => action.replace("request.", ""))
      .reverse()
      .join(" "),
  ).toBe("create decline create end create approve end create approve expire");
});

test("an approver must hold the level, and the ceiling holds over an approval", async () => {
  const [asker, low, high] = [await site.member("names"), await site.member("usage"), await site.member("bodies")];
  await setAudiences({ approvers: [low.email, high.email] });
  const request = await ask(asker, "apart");
  await expect(approve(low, request)).rejects.toThrow(/40[34]/);
  expect((await high.json("/api/inbox")).items).toMatchObject([{ kind: "access_request", subject: request }]);
  await approve(high, request);
  await admin.admin("PATCH", "projects/default", { ceiling: "usage" });
  expect((await asker.run("apart")).level).toBe("usage");
  await admin.admin("PATCH", "projects/default", { ceiling: "bodies" });
});

test("a change that expects a list is refused whole unless the list has those items, in any order", async () => {
  const origins = ["https://a.example", "https://b.example"];
  const path = "/api/admin/projects/default/audiences";
  const before = await setAudiences({ embed_origins: origins });
  const patch = (change: object) => problemOf(admin.send("PATCH", path, change));
  const stale = { embed_origins: [], open_labels: { release: "names" }, expected: { embed_origins: [origins[0]] } };
  expect(await patch(stale)).toBe("409 list_changed");
  expect(await patch({ expected: { embed_origins: origins } })).toBe("400 invalid_request");
  expect(await admin.json(path)).toEqual(before);

  const expected = { embed_origins: origins.toReversed() };
  const replies = await Promise.all([[], [origins[0]]].map((embed_origins) => patch({ embed_origins, expected })));
  expect(replies.toSorted()).toEqual(["200", "409 list_changed"]);
  await setAudiences({ embed_origins: [] });
});

test("a request cannot be approved while its asker is disabled or has lost the project", async () => {
  const asker = await site.member("names");
  const request = await ask(asker, "apart");
  const approval = () => problemOf(admin.send("POST", `/api/requests/${request}/approve`, { minutes: 60 }));
  await admin.admin("PATCH", `users/${asker.email}`, { disabled: true });
  expect(await approval()).toBe("409 asker_has_no_level");
  await admin.admin("PATCH", `users/${asker.email}`, { disabled: false });
  await admin.grant({ user: asker.email }, null);
  expect(await approval()).toBe("409 asker_has_no_level");
  await admin.grant({ user: asker.email }, "names");
  expect(await approval()).toBe("200");
});

test("a request leaves the inbox of someone who no longer approves", async () => {
  const [former, still] = [await site.member("bodies"), await site.member("bodies")];
  await setAudiences({ approvers: [former.email, still.email] });
  const waiting = expect.objectContaining({ subject: await ask(await site.member("names"), "apart") });
  await setAudiences({ approvers: [still.email] });
  expect((await former.json("/api/inbox")).items).toEqual([]);
  for (const decider of [still, admin]) expect((await decider.json("/api/inbox")).items).toContainEqual(waiting);
});

test("a request that waits reaches whoever may decide it later, and follows their role", async () => {
  const [asker, named, promoted] = [await site.member("names"), await site.member("bodies"), await site.member(null)];
  const decided = await approve(admin, await ask(asker, "first"));
  const request = await ask(asker, "apart");
  const itemsOf = async (person) =>
    (await person.json("/api/inbox")).items.filter(
      ({ kind, subject }) => kind === "access_request" && [request, decided].includes(subject),
    );
  const waiting = [expect.objectContaining({ subject: request, actor: asker.email })];
  const change = (person, terms: object) => admin.admin("PATCH", `users/${person.email}`, terms);

  await setAudiences({ approvers: [named.email, asker.email] });
  await change(promoted, { admin: true });
  expect([await itemsOf(named), await itemsOf(promoted), await itemsOf(asker)]).toEqual([waiting, waiting, []]);

  await must(named.send("POST", "/api/inbox/read", {}));
  await change(named, { admin: true });
  await change(named, { admin: false });
  await change(promoted, { admin: false });
  expect([await itemsOf(named), await itemsOf(promoted)]).toMatchObject([[{ subject: request, read: true }], []]);

  await site.ok(["user", "add", "newcomer@example.com", "--admin", "--password-stdin"], { stdin: PASSWORD });
  const theirs = `SELECT "subject" FROM "InboxItem" WHERE "userId" = (SELECT "id" FROM "User" WHERE "email" = $1)`;
  expect(await site.sql(theirs, "newcomer@example.com")).toContainEqual({ subject: request });
});

test("a removed person's requests leave every inbox, and the log says that they ended", async () => {
  const asker = await site.member("names");
  const [held, waiting] = [await approve(admin, await ask(asker, "first")), await ask(asker, "apart")];
  expect(await admin.text("/api/inbox")).toContain(waiting);
  await admin.admin("DELETE", `users/${asker.email}`);
  expect(await admin.text("/api/inbox")).not.toContain(waiting);
  const { entries } = await admin.json("/api/admin/audit?kind=changes");
  for (const request of [held, waiting])
    expect(entries).toContainEqual(
      expect.objectContaining({ action: "request.end", detail: expect.stringContaining(request) }),
    );
});

test("an approval lasts 30 days at most", async () => {
  const asker = await site.member("names");
  const [request, minutes] = [await ask(asker, "apart"), 30 * 24 * 60];
  expect(await problemOf(admin.send("POST", `/api/requests/${request}/approve`, { minutes: minutes + 1 }))).toBe(
    "400 invalid_request",
  );
  expect((await asker.run("apart")).level).toBe("names");
  const { expires_at } = await must(admin.send("POST", `/api/requests/${request}/approve`, { minutes }));
  expect((Date.parse(expires_at) - Date.now()) / 60_000).toBeCloseTo(minutes, -1);
  expect((await asker.run("apart")).level).toBe("bodies");
});

test("an opened label, and no other, shows at its level until it is closed", async () => {
  const [support, finance] = [await site.member("names"), await site.member("usage")];
  const costs = async (by: string) => (await finance.fetch(`/api/projects/default/breakdown?by=${by}`)).text();
  expect([await idsFor(support, "user=caller@example.com"), await costs("metadata.customer")]).toEqual([
    [],
    expect.not.stringContaining("north"),
  ]);

  await site.ok(["project", "set", "default", "--open-label", "user=names", "--open-label", "metadata.customer=usage"]);
  expect(await idsFor(support, "user=caller@example.com")).toEqual(["second", "first"]);
  expect(JSON.parse(await costs("metadata.customer")).rows[0]).toMatchObject({
    name: "north",
    runs: 3,
    cost_usd: expect.closeTo(0.00063, 8),
  });
  expect([await idsFor(support, "metadata=customer=north"), await costs("metadata.note")]).toEqual([
    [],
    expect.not.stringContaining("backstage"),
  ]);
  const readers = [finance, support, await share(finance, "first", "usage")];
  const details = await Promise.all(readers.map((reader) => reader.run("first")));
  expect(details.map(({ open_metadata }) => open_metadata)).toEqual([{ customer: "north" }, undefined, undefined]);

  await setAudiences({ open_labels: { user: "bodies", "metadata.customer": "bodies" } });
  expect(await support.text("/api/runs?project=default")).not.toContain("caller@");
  expect(await costs("metadata.customer")).not.toContain("north");
});

test("a thread's conversation link has one end user's turns and no other byte, and ends with its creator's level", async () => {
  const sharer = await site.member("bodies");
  const link = await share(sharer, "first", "bodies", { view: "conversation", thread: true });
  const reply = await link.text(`${runPath("first")}/conversation`);
  expect(JSON.parse(reply).turns).toEqual([
    { role: "user", text: "Where is it?" },
    { role: "assistant", text: "In Zürich." },
    { role: "user", text: "And now?" },
    { role: "assistant", text: "In Genève." },
  ]);
  expect(reply).not.toMatch(/backstage|gpt|lookup|token|cost/);
  expect((await link.fetch(`${runPath("intruder")}/conversation`)).ok).toBe(false);
  await admin.grant({ user: sharer.email }, "usage");
  expect((await link.fetch(`${runPath("first")}/conversation`)).status).toBe(401);
});

const saidIn = async (id: string, query = "") =>
  (await admin.json(`${runPath(id)}/conversation${query}`)).turns.map(({ text }) => text);

/** Gives what a conversation link shows as the reply to each input, on one thread of a graph with a checkpointer. */
async function repliesTo(graph, ...inputs: unknown[]) {
  const runglass = new Runglass({ url: site.url, key: (await site.ingest()).token });
  const replies = [];
  for (const input of inputs) {
    const trace = runglass.trace("Turn");
    await graph.invoke(input, { callbacks: [trace], configurable: { thread_id: "saved" } });
    await runglass.flush();
    replies.push((await saidIn(trace.runId)).at(-1));
  }
  return replies;
}

test("a conversation never has the reply that a checkpointer kept from an earlier turn", async () => {
  const chat = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, page: Annotation() }))
    .addNode("reply", ({ messages }) =>
      messages.at(-1).type === "human" ? { messages: [{ role: "assistant", content: "Yes." }] } : {},
    )
    .addEdge("__start__", "reply")
    .compile({ checkpointer: new MemorySaver() });
  const asked = { messages: [{ role: "user", content: "Is it mine?" }] };
  expect(await repliesTo(chat, asked, { page: "cart" }, asked)).toEqual(["Yes.", null, "Yes."]);

  const answering = new StateGraph(Annotation.Root({ question: Annotation(), answer: Annotation() }))
    .addNode("reply", ({ question }) => (question === "Blocked" ? {} : { answer: "Yes." }))
    .addEdge("__start__", "reply")
    .compile({ checkpointer: new MemorySaver() });
  const questions = ["Is it mine?", "Blocked", "And this?"].map((question) => ({ question }));
  expect(await repliesTo(answering, ...questions)).toEqual(["Yes.", null, "Yes."]);
});

const DRAFTED = { messages: [{ role: "assistant", content: "Drafted." }] };

test.each([
  ["history that it was sent", DRAFTED, DRAFTED, false, null],
  ["the state of a thread with nothing left to do", { input: null }, DRAFTED, false, null],
  ["a draft from before its pause", { input: null }, DRAFTED, true, "Drafted."],
  ["the user's own greeting", { message: "Hello" }, { message: "Hello" }, false, "Hello"],
  ["thoughts and then a reply", "Why?", "<think>\nbackstage\n</think>\n\nBecause.", false, "Because."],
  ["thoughts that were cut short", "Why?", "<think>backstage", false, null],
])("the reply of a run that returns %s", async (_, input, output, hasStep, reply) => {
  const chain = { runglass: { kind: "chain", name: "graph" } };
  const { id } = await admin.record([
    event("run_created", {}, undefined, secondsIn(0)),
    ...(hasStep ? [step("span_recorded", "approve", "root", [0, 1], chain, { input: DRAFTED, output: {} })] : []),
    step("span_recorded", "root", null, [0, 2], chain, { input, output }),
    event("run_completed", {}, undefined, secondsIn(2)),
  ]);
  expect((await saidIn(id)).at(-1)).toBe(reply);
});

test("a model call that the program makes beside a thread's agent is no turn of it", async () => {
  const about = { thread_id: "titled", user: "titled" };
  const call = { model: "gpt-4o-mini", runglass: { root: true } };
  const { id } = await admin.record(chatTurn("Where is it?", "In Bern.", about));
  const bare = await admin.record([
    event("run_created", { runglass: about }, undefined, secondsIn(5)),
    step("model_called", "call", null, [5, 6], call, {
      request: [{ role: "user", content: "Title?" }],
      response: "Parcel",
    }),
    event("run_completed", {}, undefined, secondsIn(6)),
  ]);
  expect(await saidIn(bare.id)).toEqual(["Title?", "Parcel"]);
  expect(await saidIn(id, "?thread=1")).toEqual(["Where is it?", "In Bern."]);
});

test("only a listed origin reads a link from a browser, and never with cookies", async () => {
  const [link, origin] = [await share(admin, "first", "names"), "https://shop.example.com"];
  const allowed = async (client, from: string) => {
    const { headers } = await client.fetch(`${runPath("first")}/feed?level=names`, { headers: { origin: from } });
    return [headers.get("access-control-allow-origin"), headers.get("access-control-allow-credentials")];
  };
  expect(await allowed(link, origin)).toEqual([null, null]);
  await setAudiences({ embed_origins: [origin] });
  expect([
    await allowed(link, origin),
    await allowed(link, "https://other.example.com"),
    await allowed(await site.member("names"), origin),
  ]).toEqual([
    [origin, null],
    [null, null],
    [null, null],
  ]);
});

test("a link can be made before its run begins", async () => {
  const link = await share(admin, "later", "bodies", { view: "conversation" });
  expect(await link.json(`${runPath("later")}/conversation`)).toMatchObject({ state: "not_begun", turns: [] });
  await must(
    (await site.ingest()).send("POST", "/api/ingest/runs/later", {
      from: 0,
      entries: chatTurn("Now?", "Now.").slice(0, 4),
    }),
  );
  expect(await link.json(`${runPath("later")}/conversation`)).toMatchObject({
    state: "working",
    turns: [{ text: "Now?" }],
  });
});
