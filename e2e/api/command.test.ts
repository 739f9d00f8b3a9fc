import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runglass, scratchDir } from "../support/command";
import { Site } from "../support/site";

async function idleSite() {
  const site = await Site.create();
  onTestFinished(() => site.close());
  return site;
}

test("every command has help, which needs no data folder", async () => {
  const cwd = scratchDir();
  const commands = [...(await runglass(["--help"], { cwd })).stdout.matchAll(/^ {2}([a-z][a-z-]+)/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== "help");
  expect(commands).toEqual(
    expect.arrayContaining(["serve", "import", "replay", "verify", "user", "project", "grant", "token", "tail"]),
  );
  for (const name of commands)
    expect(await runglass([name, "--help"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`Usage: runglass ${name}`),
    });
  expect(existsSync(path.join(cwd, ".runglass"))).toBe(false);
});

test.each([[[]], [["serv"]], [["serve", "--port", "1"]]])("a wrong call, %j, exits with 2", async (args) => {
  expect(await runglass(args)).toMatchObject({ code: 2, stdout: "" });
});

test("a port in use is named, with the remedy", async () => {
  const site = await idleSite();
  const squatter = createServer().listen(Number(site.env.PORT), "127.0.0.1");
  await once(squatter, "listening");
  onTestFinished(() => void squatter.close());

  const { code, stderr } = await site.run(["serve"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^runglass: Port ${site.env.PORT} is in use.*PORT=\\d+\\.\\n$`));
});

test.each([
  ["PORT", "eighty"],
  ["RUNGLASS_URL", "https://example.com/runglass"],
  ["RUNGLASS_SETTLE_SECONDS", "-1"],
  ["DATABASE_URL", "mysql://127.0.0.1/runs"],
])("a bad %s is refused by name, on one line", async (name, value) => {
  const { code, stderr } = await (await idleSite()).run(["serve"], { env: { [name]: value } });
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^runglass: ${name} .*\\n$`));
});
