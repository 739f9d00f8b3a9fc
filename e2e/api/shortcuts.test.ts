import { afterAll, beforeAll, expect, test } from "vitest";
import { Site } from "../support/site";
import { event } from "../support/writer";

let site: Site, token: string | undefined;
beforeAll(async () => {
  site = await Site.start();
  ({ token } = await site.ingest());
});
afterAll(() => site.close());

const COMPARED = ["content-type", "cache-control", "www-authenticate"];
const OF_THE_API = ["content-security-policy", "x-content-type-options"];

async function post(path: string, key: string | undefined, body: string) {
  const response = await fetch(site.url + path.replace("KEY", String(key)), {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "x-api-key": String(key), "content-type": "application/json" },
    body,
  });
  const names = path.startsWith("/api/") ? [...COMPARED, ...OF_THE_API] : COMPARED;
  return {
    byNext: response.headers.has("vary"),
    status: response.status,
    headers: names.map((name) => response.headers.get(name)),
    body: await response.text(),
  };
}

test.each([
  ["/api/ingest/runs/one", { from: 0, entries: [event("run_created")] }],
  ["/v1/traces", {}],
  ["/api/agent/session/one/trace", {}],
  ["/k/KEY/api/agent/session/one/trace", {}],
  ["/langsmith/runs/multipart", {}],
])("%s is answered before Next as it is through Next, which a query string leads to", async (path, body) => {
  for (const [key, text] of [
    [token, JSON.stringify(body)],
    [token, "not JSON"],
    ["rgi_wrong", JSON.stringify(body)],
  ] as const) {
    const [direct, routed] = [await post(path, key, text), await post(`${path}?share=`, key, text)];
    expect([direct.byNext, routed.byNext]).toEqual([false, true]);
    expect({ ...direct, byNext: true }).toEqual(routed);
  }
});

test("a long reply is compressed, and a short one is not", async () => {
  const reader = await site.member("names");
  const encodingOf = async (path: string) => (await reader.fetch(path)).headers.get("content-encoding");
  expect([await encodingOf("/api/openapi.json"), await encodingOf("/api/runs")]).toEqual(["gzip", null]);
});
