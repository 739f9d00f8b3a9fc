import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";

const LOOKER = `
  import { isOpenElsewhere } from ${JSON.stringify(path.join(import.meta.dirname, "earlier-server.ts"))};
  process.on("message", async (file) => process.send(await isOpenElsewhere(file)));
  process.send("ready");`;

test("two processes that start together do not take each other for the server that has just stopped", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "runglass-"));
  const [script, file] = [path.join(folder, "look.mjs"), path.join(folder, "runglass.db")];
  writeFileSync(script, LOOKER);
  const server = new Database(file);
  server.exec("PRAGMA journal_mode = WAL; CREATE TABLE t (a)");
  const lookers = [1, 2].map(() => fork(script, { execArgv: ["--import", "tsx"] }));
  onTestFinished(() => {
    for (const looker of lookers) looker.kill();
    rmSync(folder, { recursive: true });
  });
  const answers = () => Promise.all(lookers.map(async (looker) => (await once(looker, "message"))[0]));
  await answers();

  const answered = answers();
  for (const looker of lookers) looker.send(file);
  // Both are to be waiting by then, and nothing shows that they are.
  await sleep(100);
  server.close();
  expect(await answered).toEqual([false, false]);
});
