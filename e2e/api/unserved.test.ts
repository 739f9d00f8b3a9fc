import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client } from "langsmith";
import { afterAll, beforeAll, expect, test } from "vitest";
import { routesInTree, unservedInTree } from "../leaks/routes";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { until } from "../support/wait";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;
const RUN = "0f0e0d0c-0b0a-4908-8706-050403020100";

let site: LocalSite, key: string, member: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  [{ token: key }, member] = await Promise.all([site.ingest(), site.member("names")]);
});
afterAll(() => site.close());

const post = (path: string, headers: Record<string, string>, body: BodyInit = "{}") =>
  fetch(site.url + path, { method: "POST", headers, body });

test("every method of every path of a protocol is served, or refused with a 400 that is no page", async () => {
  const refused = unservedInTree();
  const ofProtocols = routesInTree().filter((route) => / \/(v1|langsmith|k|api\/(agent|ingest|public))\//.test(route));
  const all = [...refused, ...ofProtocols];
  for (const address of new Set(all.map((route) => route.split(" ")[1])))
    for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE"]) expect(all).toContain(`${method} ${address}`);

  for (const route of refused) {
    const [method, address] = route.split(" ");
    const response = await fetch(site.url + address.replace(/\[.*?\]/g, "other"), { method });
    const { detail, message } = await response.json();
    expect([response.status, detail ?? message], route).toEqual([400, expect.stringContaining("does not serve")]);
  }
});

test("each protocol is answered in its own form, and the project's members see the cause but not the path", async () => {
  const bearer = { authorization: `Bearer ${key}` };
  const metrics = await post("/v1/metrics", { ...bearer, "content-type": "application/x-protobuf" });
  expect(metrics.headers.get("content-type")).toBe("application/x-protobuf");
  expect([...new Uint8Array(await metrics.arrayBuffer()).slice(0, 2)]).toEqual([0x08, 3]);
  const prompts = await post("/api/public/v2/prompts", { authorization: `Basic ${btoa(`pk:${key}`)}` });
  expect(await prompts.json()).toEqual({ error: "not_served", message: expect.stringContaining("Langfuse") });
  await post("/langsmith/datasets/private-name", { "x-api-key": key });
  await post(`/k/${key}/agent/session`, {});
  await post("/api/ingest/private-name", bearer);

  const refusals = async () => (await member.json("/api/projects/default/connection")).refusals;
  await until(async () => (await refusals()).length === 5, "the refusals");
  expect((await refusals()).map(({ source, code }) => `${source} ${code}`).sort()).toEqual([
    "langsmith datasets_not_served",
    "otlp metrics_not_served",
    "otlp prompts_not_served",
    "proviras proviras_not_served",
    "runglass ingest_not_served",
  ]);
  expect(JSON.stringify(await refusals())).not.toContain("private-name");
});

test("LangSmith's JavaScript client is told at once that there is no reading", async () => {
  const client = new Client({ apiUrl: `${site.url}/langsmith`, apiKey: key });
  await expect(client.readRun(RUN)).rejects.toThrow("does not serve");
});

test.skipIf(!PYTHON)("Python's create_dataset is told at once, and does not try again", async () => {
  const program = `from langsmith import Client; Client().create_dataset("golden")`;
  const env = { LANGSMITH_ENDPOINT: `${site.url}/langsmith`, LANGSMITH_API_KEY: key } as never;
  const { stderr } = await promisify(execFile)(PYTHON, ["-c", program], { env }).catch((e) => e);
  expect(stderr).toContain("does not serve LangSmith's datasets");
  const refusal = async () =>
    (await member.json("/api/projects/default/connection")).refusals.find(({ code }) => code === "datasets_not_served");
  // The other is that of the test above.
  expect(await until(async () => (await refusal())?.count > 1 && refusal(), "the refusal")).toMatchObject({ count: 2 });
});

test.each<[string, BodyInit, number]>([
  ["json", '{"spans":[{"name":"chat"}]}', 400],
  ["json", '{"resourceLogs":[]}', 400],
  ["json", '{"resourceSpans":[{"scope_spans":[{"spans":[{}]}]}]}', 400],
  ["json", '{"resourceSpans":[{"scopeSpans":[{"logRecords":[{}]}]}]}', 400],
  ["x-protobuf", Uint8Array.of(0x12, 0x01, 0x61), 400],
  ["json", "{}", 200],
  ["json", '{"resourceSpans":[{"resource":{},"schemaUrl":""}],"later":1}', 200],
  ["x-protobuf", Uint8Array.of(0x0a, 0x02, 0x1a, 0x00), 200],
])("an OTLP body with no span is taken only if it is an empty export: %s %s", async (type, body, status) => {
  const headers = { authorization: `Bearer ${key}`, "content-type": `application/${type}` };
  expect((await post("/v1/traces", headers, body)).status).toBe(status);
});
