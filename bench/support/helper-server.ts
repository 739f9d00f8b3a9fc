import { spawn } from "node:child_process";
import { once } from "node:events";
import getPort from "get-port";
import pidtree from "pidtree";
import { until } from "../../e2e/support/wait";

export interface HelperServer {
  url: string;
  pid: number;
  close(): Promise<void>;
}

interface Launch {
  command: string;
  args: string[];
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts a peer or a baseline on a free loopback port, and resolves once it answers `/`. */
export async function startHelper(launchOn: (port: number) => Launch): Promise<HelperServer> {
  const port = await getPort({ host: "127.0.0.1" });
  const { command, args, cwd, env } = launchOn(port);
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: "ignore" });
  const exited = once(child, "exit");
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(url).catch(() => null))?.ok, `${command} to start`, 180_000);
  return {
    url,
    pid: child.pid as number,
    async close() {
      for (const pid of await pidtree(child.pid as number, { root: true })) process.kill(pid, "SIGKILL");
      await exited;
    },
  };
}
