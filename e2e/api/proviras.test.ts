import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { capture, replay } from "../support/captures";
import { runPath } from "../support/client";
import { Site } from "../support/site";
import { until } from "../support/wait";

const CONNECTION = "/api/projects/default/connection";

let site: Site, key, admin, member;
beforeAll(async () => {
  site = await Site.start({ RUNGLASS_SETTLE_SECONDS: "3600" });
  [{ token: key }, admin, member] = await Promise.all([
    site.ingest(),
    site.member("bodies", { admin: true }),
    site.member("names"),
  ]);
});
afterAll(() => site.close());

function call(method, path, body, agentId?) {
  return fetch(site.url + path, { method, headers: agentId && { "x-agent-id": agentId }, body: JSON.stringify(body) });
}

async function register(fields = {}) {
  return (await (await call("POST", "/api/agent/register", { userId: key, ...fields })).json()).agentId;
}

async function openSession(agentId, prefix = "") {
  const sessionId = randomUUID();
  const { status } = await call(
    "POST",
    `${prefix}/api/agent/session`,
    { sessionId, agentId, surface: "code" },
    agentId,
  );
  return { sessionId, status };
}

test("a paused session is waiting, and the resume joins it as a second part", async () => {
  const { requests, expected } = capture("proviras/py-2.1.6-interrupt-resume");
  const [{ id }] = expected.per_run;
  const base = `${site.url}/k/${key}`;
  const afterPatch = requests.findIndex(({ method }) => method === "PATCH") + 1;
  await replay(base, key, { protocol: "proviras", requests: requests.slice(0, afterPatch) });
  expect(await admin.run(id)).toMatchObject({ status: "waiting", evidence: "sealed", error: null });

  await replay(base, key, { protocol: "proviras", requests });
  expect(await admin.run(id)).toMatchObject({ status: "running", parts: 2, steps: 16 });
});

test("an id from another server is a 404 that admins can see, and works only behind a key", async () => {
  const foreign = randomUUID();
  expect((await openSession(foreign)).status).toBe(404);
  expect((await openSession(foreign, `/k/${key}`)).status).toBe(200);
  expect((await openSession(foreign)).status).toBe(404);
  expect((await openSession(foreign, "/k/wrong")).status).toBe(401);

  const refusal = await until(async () =>
    (await admin.json(CONNECTION)).refusals.find(({ code }) => code === "unknown_agent"),
  );
  expect(refusal).toMatchObject({ keyless: true, message: expect.stringContaining("config.json") });
  expect(await member.json(CONNECTION)).toMatchObject({ refusals: [], agents: [] });
});

test("a step of an unknown session is kept, since a 404 would erase the client's id", async () => {
  const sessionId = randomUUID();
  const response = await call(
    "POST",
    `/api/agent/session/${sessionId}/trace`,
    { stepId: "a", runType: "chain" },
    await register(),
  );
  expect(await response.json()).toEqual({ traceId: "a" });
  expect((await admin.run(sessionId)).steps).toBe(1);
});

test("an admin renames an agent, and its child's runs name it without its id", async () => {
  const parent = await register({ platform: "planner-host" });
  const { id } = (await admin.json(CONNECTION)).agents.find(({ platform }) => platform === "planner-host");
  const path = `/api/projects/default/agents/${id}`;
  expect((await member.send("PATCH", path, { name: "planner" })).status).toBe(403);
  expect((await admin.send("PATCH", path, { name: "two words" })).status).toBe(400);
  expect((await admin.send("PATCH", path, { name: "planner" })).status).toBe(204);
  expect(await member.run((await openSession(parent)).sessionId)).toMatchObject({ agent: "planner", surface: "code" });

  const child = await register({ parentAgentId: parent });
  const { sessionId } = await openSession(child);
  await call("PATCH", "/api/agent/session", { sessionId, status: "success" }, child);
  const stored = await admin.text(`${runPath(sessionId)}/replay`);
  expect(stored).toContain('"parent_agent":"planner"');
  for (const secret of [parent, child, key]) expect(stored).not.toContain(secret);
});

test("an agent id reads nothing, and dies with its key", async () => {
  await site.addProject("brief");
  const agentId = await register({ userId: (await site.ingest("brief")).token });
  expect((await openSession(agentId)).status).toBe(200);
  expect((await fetch(`${site.url}/api/runs`, { headers: { authorization: `Bearer ${agentId}` } })).status).toBe(401);

  await site.sql(`DELETE FROM "Token" WHERE "projectName" = $1`, "brief");
  expect((await openSession(agentId)).status).toBe(404);
});
