import { once } from "node:events";
import Module, { register } from "node:module";
import { createServer } from "node:net";
import { pathToFileURL } from "node:url";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { bundledPath } from "../site/bundled";
import type { Settings } from "../site/settings";

// Turbopack names an external package with a hash after it, and relies on symbolic links, which npm does not pack.
const HASH_SUFFIX = /^((?:@[^/]+\/)?[^/.][^/]*)-[0-9a-f]{16}(?=\/|$)/;

function resolveHashedPackages(): void {
  const loader = Module as unknown as { _resolveFilename(request: string, ...rest: unknown[]): string };
  const resolveFilename = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) =>
    resolveFilename.call(Module, request.replace(HASH_SUFFIX, "$1"), ...rest);
  const hook = `export const resolve = (specifier, context, next) => next(specifier.replace(${HASH_SUFFIX}, "$1"), context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

/** Next would report a port that it cannot have with a stack trace. */
export async function checkAddress({ host, port }: Settings): Promise<void> {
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
      `${cause}. Free it, or choose another with PORT or RUNGLASS_HOST, as in PORT=${port + 1}.`,
    );
  }
  await once(probe.close(), "close");
}

/** Starts the built site in this process, where it shares the command's database and queues. */
export async function startNext({ host, port, url }: Settings): Promise<void> {
  Object.assign(process.env, {
    HOSTNAME: host,
    PORT: String(port),
    NEXTAUTH_URL: url,
    NEXT_MANUAL_SIG_HANDLE: "true",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  resolveHashedPackages();
  await import(pathToFileURL(bundledPath("site/server.js")).href);
}
