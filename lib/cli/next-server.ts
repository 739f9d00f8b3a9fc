import { once } from "node:events";
import { createServer } from "node:net";
import { pathToFileURL } from "node:url";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { bundledPath } from "../site/bundled";
import type { Settings } from "../site/settings";

// Node's own 5 seconds are also the pause between an OpenTelemetry exporter's batches, so a batch would now and then
// meet a connection as it closes. This is longer than the minute for which most proxies keep theirs.
const KEEP_ALIVE_MS = 75_000;

/** Next would report a port that it cannot have with a stack trace. */
export async function checkAddress(host: string, port: number, setting: string): Promise<void> {
  const probe = createServer().listen(port, host);
  try {
    await once(probe, "listening");
  } catch (error) {
    const cause =
      codeOf(error) === "EADDRINUSE"
        ? `Port ${port} is in use by another program`
        : `Cannot listen on ${host}:${port} (${messageOf(error)})`;
    throw new Refusal(
      500,
      "cannot_listen",
      `${cause}. Free it, or choose another with ${setting} or RUNGLASS_HOST, as in ${setting}=${port + 1}.`,
    );
  }
  await once(probe.close(), "close");
}

/** Starts the built site in this process, where it shares the command's database and queues. */
export async function startNext({ host, port, url }: Settings): Promise<void> {
  Object.assign(process.env, {
    HOSTNAME: host,
    PORT: String(port),
    KEEP_ALIVE_TIMEOUT: process.env.KEEP_ALIVE_TIMEOUT ?? String(KEEP_ALIVE_MS),
    NEXTAUTH_URL: url,
    NEXT_MANUAL_SIG_HANDLE: "true",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  await import(pathToFileURL(bundledPath("site/server.js")).href);
}
