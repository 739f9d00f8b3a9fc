import { afterAll, beforeAll, expect, test } from "vitest";
import { itemsIn, runPath } from "../support/client";
import { Command, runglass, scratchDir } from "../support/command";
import { tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import { callTool } from "../support/mcp";
import type { Member } from "../support/site";
import { until } from "../support/wait";
import { startReceiver } from "../support/webhook";
import { event, piece } from "../support/writer";

let site: LocalSite, engineer: Member, support: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  [engineer, support] = [await site.member("bodies"), await site.member("names")];
  await tell(site, "good", { about: { title: "Parcel \u001b[2J" } });
  await tell(site, "bad", { at: 60, error: "TimeoutError: no ``` answer", about: { title: "Trip" } });
});
afterAll(() => site.close());

/** On a machine that has no database. */
const remotely = ({ token }: { token?: string }) => ({
  env: { RUNGLASS_URL: site.url, RUNGLASS_TOKEN: token, RUNGLASS_DATA: scratchDir() },
});

test("runs lists a remote site at the token's level, as it does the local one", async () => {
  const all = await runglass(["runs"], remotely(engineer));
  expect(all.stdout).toBe(
    "default/bad  2026-11-12T10:01:00Z  failed     Trip  lookup: TimeoutError\ndefault/good  2026-11-12T10:00:00Z  completed  Parcel \uFFFD[2J\n",
  );
  expect(await site.ok(["runs"])).toBe(all.stdout.trim());
  const failed = await runglass(["runs", "default", "--filter", "status=failed", "--json"], remotely(support));
  expect([itemsIn(failed.stdout), failed.stdout]).toMatchObject([[{ id: "bad" }], expect.not.stringContaining("Trip")]);
});

test("a filter that the level hides is not taken for one that no run matches", async () => {
  const { stderr } = await runglass(["runs", "--filter", "release=2"], remotely(support));
  expect(stderr).toMatch(/^Your level hides .* release,.*\n$/);
  const hiddenFrom = async (reader: Member) =>
    JSON.parse(await callTool(reader, "search_runs", { not_user: "ann", min_tokens: 1, flag: "cut_short" })).result
      .structuredContent.hidden_filters;
  expect([await hiddenFrom(support), await hiddenFrom(engineer)]).toEqual([["tokens", "user"], undefined]);
});

test("show takes a pasted address, and sends the token only to RUNGLASS_URL", async () => {
  const stranger = await startReceiver();
  const { stdout } = await runglass(["show", `${stranger.url}/p/default/runs/bad?step=look`], remotely(engineer));
  stranger.close();
  expect(stranger.heard).toEqual([]);
  expect(stdout).toBe(await engineer.text(`${runPath("bad")}/markdown`));
  expect(stdout).toMatch(/## The failing step: lookup.*````text\nTimeoutError: no ``` answer\n````.*"order": 17/s);
  expect(await callTool(engineer, "read_outline", { address: `${site.url}/r/bad` })).toContain("Trip");
});

test("Markdown has the failing step's stack trace, at bodies alone", async () => {
  const [error, stack] = ["KeyError: 'sku'", 'File "shop.py", line 7, in save'];
  const failed = event("step_failed", { span_id: "f", tool: "save", error }, { args: {}, stack });
  await (await site.writer("traced")).append(event("run_created"), failed, event("run_failed", { error }));
  const markdown = (level: string) => engineer.text(`${runPath("traced")}/markdown?level=${level}`);
  expect(await markdown("bodies")).toContain(`### Stack trace\n\n\`\`\`text\n${stack}\n`);
  expect(await markdown("usage")).not.toContain("shop.py");
});

test("Markdown tells a handled failure from the run's, and says which step a note or a score is on", async () => {
  const failed = event("step_failed", { span_id: "f", tool: "save", error: "Timeout" });
  await (await site.writer("handled")).append(event("run_created"), failed, event("run_completed"));
  const post = async (to: string, body: object) =>
    (await engineer.send("POST", `${runPath("handled")}/${to}`, body)).json();
  const note = await post("notes", { text: "Slow", step: "f" });
  await post("notes", { text: "Other" });
  await post("notes", { text: "Agreed", reply_to: note.id });
  await post("scores", { name: "speed", value: 0, step: "f" });
  const markdown = await engineer.text(`${runPath("handled")}/markdown`);
  expect(markdown).toContain("## A step that failed, after which the run went on: save");
  expect(markdown).toMatch(/- speed, on save: 0\n.*, on save: Slow\n {2}- \S+ Agreed\n- \S+ Other\n/s);
});

test.each([
  [100, "$0.000015"],
  // So long a prompt may have been cached, and the call does not say.
  [1_234_567, "at most $0.1852"],
])("Markdown gives the cost of %i tokens as %s", async (input_tokens, cost) => {
  const call = event("model_called", { span_id: "m", model: "gpt-4o-mini", input_tokens, output_tokens: 0 });
  const { id } = await (await site.writer()).append(call, event("run_completed"));
  expect(await engineer.text(`${runPath(id)}/markdown`)).toContain(`- Cost: ${cost}\n`);
});

test("Markdown stays bounded for a huge run", async () => {
  const steps = Array.from({ length: 2000 }, (_, at) => event("tool_called", { span_id: `s${at}`, tool: "search" }));
  const error = "x".repeat(9000);
  const failing = event("step_failed", { span_id: "f", tool: "save", error }, { args: "y ".repeat(500_000) });
  await (await site.writer("huge")).append(event("run_created"), ...steps, failing, event("run_failed", { error }));
  const markdown = await engineer.text(`${runPath("huge")}/markdown`);
  expect([markdown.length < 100_000, markdown]).toEqual([
    true,
    expect.stringMatching(/characters left out.*more steps/s),
  ]);
});

test("tail follows a remote run as it is typed", async () => {
  const writer = await (
    await site.writer("live")
  ).append(event("run_created"), event("step_started", { span_id: "a", model: "small-1" }), piece("a", "It is "));
  const tail = new Command(["tail", "live"], remotely(engineer));
  await until(() => tail.stdout.includes("It is "));
  await writer.append(piece("a", "late"), event("run_completed"));
  await until(() => tail.child.exitCode !== null);
  expect([tail.child.exitCode, tail.stdout]).toEqual([0, expect.stringMatching(/It is late\n.*live completed\n$/s)]);
});

test.each([
  [["runs"], "rgp_wrong", "RUNGLASS_TOKEN"],
  [["show", "missing"], undefined, "has a run missing"],
  [["runs", "--filter", "stats=failed"], undefined, 'Did you mean "status"?'],
  [["tail", "default", "bad", "--level", "bodies"], undefined, "names"],
])("%j is refused with its cause", async (args, token, cause) => {
  const { code, stderr } = await runglass(args, remotely({ token: token ?? support.token }));
  expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});
