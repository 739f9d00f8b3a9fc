import { afterAll, beforeAll, expect, test } from "vitest";
import { chatTurn } from "../support/chat-run";
import { runPath } from "../support/client";
import { idsFor } from "../support/finding";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { must, Office, problemOf } from "../support/office";
import { approve, ask, endIn } from "../support/requests";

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
