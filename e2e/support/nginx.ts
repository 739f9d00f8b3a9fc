import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import which from "which";
import { scratchDir } from "./command";
import { until } from "./wait";

export const NGINX = which.sync("nginx", { nothrow: true, path: `${process.env.PATH}${path.delimiter}/usr/sbin` });

if (NGINX === null) console.warn("Skipping the tests behind a proxy: nginx is not installed.");

/** A real nginx in front of a site, with its default buffering, and gzip on for every type. */
export async function startNginx(port: number, upstream: string) {
  const folder = scratchDir();
  chmodSync(folder, 0o755);
  const temporaryPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    path.join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; events {}
     http {
       access_log off; ${temporaryPaths.join(" ")}
       gzip on; gzip_types *; gzip_proxied any;
       server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; } }
     }`,
  );
  const nginx = spawn(NGINX as string, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  const url = `http://127.0.0.1:${port}`;
  await until(async () => (await fetch(`${url}/api/health`).catch(() => null))?.ok, "nginx to be ready");
  return {
    url,
    async close() {
      nginx.kill();
      await once(nginx, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
