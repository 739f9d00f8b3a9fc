import { execFile } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT, scratchDir } from "../support/command";
import { Site } from "../support/site";
import { startNode } from "../support/tracer";

const folder = scratchDir();
const npm = (args: string[], cwd: string) => promisify(execFile)("npm", args, { cwd });

const PROGRAM = `import { Runglass, type Trace } from "runglass-sdk";
import { openFeed } from "runglass-sdk/feed";
declare const process: { env: Record<string, string> };

async function main(): Promise<void> {
  const runglass = new Runglass();
  const run: Trace = runglass.trace("Packed", { surface: "code" });
  const answer: string = await run.step("small-1", { kind: "model" }, async (step) => (step.text("Hel"), "Hello"));
  run.end(answer);
  await runglass.flush(30000);
  const { RUNGLASS_URL: url, TOKEN: token } = process.env;
  for await (const item of openFeed({ url, token, project: "default", run: run.runId, level: "bodies" })) {
    if (item.type === "text") console.log(item.text);
  }
}
void main();`;

beforeAll(async () => {
  // Without the script that builds it again, since other tests are reading the build.
  const { stdout } = await npm(["pack", "--ignore-scripts", "--pack-destination", folder], path.join(ROOT, "sdk"));
  writeFileSync(path.join(folder, "package.json"), "{}");
  await npm(["install", "--offline", "--no-audit", `./${stdout.trim()}`], folder);
});
afterAll(() => rmSync(folder, { recursive: true }));

async function compile(files: Record<string, string>) {
  for (const [name, source] of Object.entries(files)) writeFileSync(path.join(folder, name), source);
  const flags = ["--strict", "--module", "node16", "--target", "es2022"];
  const compiler = startNode(
    [path.join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, ...Object.keys(files)],
    {},
    folder,
  );
  await compiler.exited;
  return compiler.stdout;
}

test("the packed tracer installs alone, and type-checks and runs as a module and as CommonJS", async ({
  onTestFinished,
}) => {
  const site = await Site.start();
  onTestFinished(() => site.close());
  const env = {
    RUNGLASS_URL: site.url,
    RUNGLASS_KEY: (await site.ingest()).token,
    TOKEN: (await site.member("bodies")).token,
  };
  expect(readdirSync(path.join(folder, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
    "runglass-sdk",
  ]);

  const faults = await compile({ "a.mts": PROGRAM, "b.cts": PROGRAM, "wrong.mts": PROGRAM.replace('"code"', '"fax"') });
  expect(faults.trim().split("\n")).toEqual([expect.stringMatching(/^wrong\.mts.*"fax"/)]);
  for (const file of ["a.mjs", "b.cjs"]) {
    const program = startNode([file], env, folder);
    expect([await program.exited, program.stdout, program.stderr]).toEqual([0, "Hel\nlo\n", ""]);
  }
});

test("the packed feed reader bundles for a browser", async () => {
  const stdin = { contents: 'export { openFeed } from "runglass-sdk/feed";', resolveDir: folder };
  const { outputFiles } = await build({ stdin, bundle: true, platform: "browser", write: false, tsconfigRaw: {} });
  expect(outputFiles[0].text).toContain("text/event-stream");
});
