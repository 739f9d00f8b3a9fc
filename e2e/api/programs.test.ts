import { Client as McpClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { validate } from "@readme/openapi-parser";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { runPath } from "../support/client";
import { tell } from "../support/finding";
import { must } from "../support/office";
import { Site, type Member } from "../support/site";

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
  await tell(site, "fine");
  await tell(site, "failing", { at: 10, error: "Timeout: CANARY" });
});
afterAll(() => site.close());

describe("the OpenAPI document", () => {
  test("is valid, and has each route's parameters and credential", async () => {
    const document = await site.anonymous.json("/api/openapi.json");
    expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
    const { paths } = document;
    expect(paths["/api/runs"].get.parameters).toContainEqual(
      expect.objectContaining({ name: "limit", required: false, schema: expect.objectContaining({ maximum: 200 }) }),
    );
    expect(paths["/api/projects/{project}/runs/{id}/feed"].get).toMatchObject({
      security: [{ token: [] }, { share: [] }],
      responses: { 200: { content: { "text/event-stream": {} } } },
    });
    expect(paths["/api/projects/{project}/runs/{id}/readers"].get.security).toEqual([{ token: ["admin"] }]);
    expect(paths["/api/ingest/runs/{id}"].post.security).toEqual([{ ingest: [] }]);
  });

  test("describes what the routes really send", async () => {
    const { paths } = await site.anonymous.json("/api/openapi.json");
    for (const route of ["/api/runs", "/api/projects/{project}/overview", "/api/projects/{project}/runs/{id}"]) {
      const schema = z.fromJSONSchema(paths[route].get.responses[200].content["application/json"].schema);
      const reply = await engineer.json(route.replace("{project}", "default").replace("{id}", "fine"));
      expect(schema.safeParse(reply).error).toBeUndefined();
      expect(schema.safeParse({}).success).toBe(false);
    }
  });
});

describe("MCP", () => {
  async function connect(token: string | undefined) {
    const client = new McpClient({ name: "test", version: "1" });
    const headers: Record<string, string> = token === undefined ? {} : { authorization: `Bearer ${token}` };
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", site.url), { requestInit: { headers } }));
    // From here on the client checks each result against the tool's schema.
    const { tools } = await client.listTools();
    return { tools, call: (name: string, args: Record<string, unknown>) => client.callTool({ name, arguments: args }) };
  }
  const failing = { project: "default", id: "failing" };

  test("leads from a search to the step that failed, with what the routes give", async () => {
    const { tools, call } = await connect(engineer.token);
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
      ["search_runs", true],
      ["read_outline", true],
      ["read_step", true],
      ["list_problems", true],
      ["read_problem", true],
      ["list_threads", true],
      ["break_down_runs", true],
    ]);
    const found = await call("search_runs", { q: "timeout", since: "2026-11-01" });
    expect(found.structuredContent).toEqual(await engineer.json("/api/runs?q=timeout"));
    expect(found.structuredContent).toMatchObject({ runs: [failing] });
    expect((await call("read_outline", failing)).structuredContent).toMatchObject({ failure_began_in: "look" });
    const { structuredContent: step } = await call("read_step", { ...failing, step: "look" });
    expect(step).toMatchObject({ error: "Timeout: CANARY", input: '{\n  "order": 17\n}' });
    expect(step).toEqual(await engineer.json(`${runPath("failing")}/step?step=look`));
    expect((await call("read_step", { ...failing, step: "look", length: 3 })).structuredContent).toMatchObject({
      clipped: true,
    });
  });

  test("reads a long text in pieces, from its start or from its end", async () => {
    const { call } = await connect(engineer.token);
    const read = async (more: object) =>
      (await call("read_step", { ...failing, step: "look", ...more })).structuredContent;
    expect(await read({ length: 11 })).toMatchObject({ input: '{\n  "order"…', next_offset: 11 });
    const rest = await read({ length: 11, offset: 11 });
    expect(rest).toMatchObject({ input: "…: 17\n}", clipped: true, next_offset: null });
    expect(await read({ offset: -6 })).toEqual(rest);
    expect(await engineer.json(`${runPath("failing")}/step?step=look&offset=-6`)).toEqual(rest);
    expect(await read({ length: 1, level: "usage" })).not.toHaveProperty("next_offset");
  });

  test("says when a run has more scores than its outline holds", async () => {
    const { call } = await connect(engineer.token);
    const outline = async (more = {}) =>
      (await call("read_outline", { project: "default", id: "fine", ...more })).structuredContent;
    const score = (number: number) =>
      must(engineer.send("POST", `${runPath("fine")}/scores`, { name: `check${number}`, value: 1 }));
    for (let number = 0; number < 100; number++) await score(number);
    expect(await outline()).toMatchObject({ has_more_scores: false });
    await score(100);
    expect(await outline()).toMatchObject({ has_more_scores: true, has_more_notes: false });
    expect(await outline({ level: "names" })).toMatchObject({ scores: [], has_more_scores: false });
  });

  test("keeps to the token's level, and follows a change of it at once", async () => {
    const reader = await site.member("names");
    const { call } = await connect(reader.token);
    const results = [
      await call("search_runs", {}),
      await call("read_outline", failing),
      await call("read_step", { ...failing, step: "look" }),
    ];
    for (const result of results) expect(JSON.stringify(result)).toContain("lookup");
    expect(JSON.stringify(results)).not.toMatch(/CANARY|order|tokens/);
    expect(await call("read_outline", { ...failing, level: "bodies" })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("level_too_high") }],
    });

    await site.ok(["grant", reader.email, "default", "none"]);
    expect(await call("read_outline", failing)).toEqual(await call("read_outline", { ...failing, id: "missing" }));
  });

  test("refuses a misspelt argument, and says when a level hides a breakdown's filter", async () => {
    const { call } = await connect(engineer.token);
    expect(await call("read_outline", { ...failing, levle: "names" })).toMatchObject({ isError: true });
    const byUser = await call("break_down_runs", { by: "agent", user: "ann", level: "names" });
    expect(byUser.structuredContent).toMatchObject({ rows: [], hidden_filters: ["user"] });
  });

  test("reads a problem by the address that an alert gives", async () => {
    const { call } = await connect(engineer.token);
    const [{ id }] = (await engineer.json("/api/projects/default/problems")).problems;
    const read = await call("read_problem", { problem: `${site.url}/p/default/problems/${id}` });
    expect(read.structuredContent).toMatchObject({ id, runs: 1 });
  });

  test("takes nothing but a personal token", async () => {
    for (const token of [undefined, "nonsense", (await site.ingest()).token])
      await expect(connect(token)).rejects.toThrow("personal token");
  });
});
