import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export type Env = Record<string, string | undefined>;

export interface CommandOptions {
  env?: Env;
  stdin?: string;
  cwd?: string;
}

export function scratchDir() {
  return mkdtempSync(path.join(tmpdir(), "runglass-test-"));
}

/** A running `runglass`, with what it has printed so far. */
export class Command {
  stdout = "";
  stderr = "";
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<number | null>;

  constructor(args: string[], { env, stdin = "", cwd = tmpdir() }: CommandOptions = {}) {
    // The settings of whoever runs the tests must not reach the site under test.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(RUNGLASS_|DATABASE_URL$|PORT$|NODE_ENV$)/.test(name),
    );
    this.child = spawn(
      process.execPath,
      [process.env.RUNGLASS_TEST_BIN ?? path.join(ROOT, "bin/runglass.js"), ...args],
      {
        cwd,
        env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv,
      },
    );
    this.child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.child.stdin.on("error", () => {}).end(stdin);
    this.exited = once(this.child, "close").then(([code]) => code);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Runs the built command to its end, from outside the checkout. */
export async function runglass(args: string[], options?: CommandOptions) {
  const command = new Command(args, options);
  const code = await command.exited;
  return { code, stdout: command.stdout, stderr: command.stderr };
}
