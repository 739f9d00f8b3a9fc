// `npm run check:package` installs the packed package in an empty folder, and records and replays a run with it. Then it
// does the same with the last commit, from a git URL. That goes into the same folder, to reuse the installed dependencies.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { runPath } from "../e2e/support/client";
import { ROOT, scratchDir } from "../e2e/support/command";
import { Site } from "../e2e/support/site";
import { smallRun } from "../e2e/support/writer";

const SHIPPED =
  /^(bin\/|dist\/(bundled|cli|samples|site\/(\.next|public))\/|dist\/[\w.]+$|dist\/site\/(server\.js|package\.json|built)$|[\w.]+$)/;

function npm(cwd: string, ...args: string[]): string {
  // What `npm run` exports would point the inner npm at this checkout.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(config_local|package|lifecycle)/.test(name)),
  );
  return execFileSync("npm", args, {
    cwd,
    env: env as NodeJS.ProcessEnv,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

function checkFiles(installed: string): void {
  const entries = readdirSync(installed, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const file of entries.map(({ parentPath, name }) => path.join(parentPath, name))) {
    const name = path.relative(installed, file);
    if (name.startsWith("node_modules/")) continue;
    assert.match(name, SHIPPED);
    assert.doesNotMatch(name, /(^|\/)(\.env.*|\.runglass|signing-key\.pem|runglass\.db)(\/|$)/);
    assert.ok(
      !readFileSync(file, "latin1").includes(`"${path.resolve(ROOT)}`),
      `${name} names the folder it was built in`,
    );
  }
}

/** esbuild heads each module of the command with its path, which is a second witness to what was bundled. */
function checkBundled(installed: string): void {
  const read = (name: string): string => readFileSync(path.join(installed, "dist", name), "utf8");
  const code = readdirSync(path.join(installed, "dist/cli")).map((name) => read(`cli/${name}`));
  const heads = code.join("\n").matchAll(/^\/\/ (?:\S+\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\//gm);
  const names = new Set(Array.from(heads, ([, name]) => name));
  assert.ok(names.has("zod"));
  const [notices, sbom, lock] = ["NOTICES.txt", "sbom.cdx.json", "package-lock.json"].map((name) =>
    read(`bundled/${name}`),
  );
  for (const name of [...names, "next-auth", "recharts"]) {
    assert.ok(notices?.includes(`\n${name} `), `${name} has no notice`);
    assert.ok(
      [sbom, lock].every((list) => list?.includes(`"name": "${name}"`)),
      `${name} is hidden from an audit`,
    );
  }
}

async function checkMainJob(site: Site, project: string): Promise<void> {
  await site.serve();
  const reader = await site.member("bodies");
  const { id } = await (await site.writer()).append(...smallRun());
  assert.match(await reader.text(`${runPath(id)}/replay`), /"Hello"/);

  const { url } = await (await reader.send("POST", `${runPath(id)}/shares`, { level: "names" })).json();
  const page = await site.anonymous.text(new URL(url).pathname);
  const assets = new Set(page.match(/\/_next\/static\/[^"\\]+/g));
  assert.ok(assets.size > 0);
  for (const asset of assets) await site.anonymous.text(asset);

  assert.equal((await reader.send("POST", "/api/projects/default/samples", {})).ok, true);
  await site.ok(["export", "default", id, "--out", project]);
  await site.ok(["verify", path.join(project, id)]);
  execFileSync(process.execPath, ["--input-type=module", "-e", 'import "runglass/evidence"'], { cwd: project });
}

async function checkInstall(project: string, source: string): Promise<void> {
  const installed = path.join(project, "node_modules/runglass");
  rmSync(installed, { recursive: true, force: true });
  npm(project, "install", "--no-audit", "--no-fund", "--prefer-offline", source);
  checkFiles(installed);
  checkBundled(installed);

  const site = await Site.create();
  try {
    process.env.RUNGLASS_TEST_BIN = path.join(project, "node_modules/.bin/runglass");
    await checkMainJob(site, project);
  } finally {
    await site.close();
  }
}

const project = scratchDir();
try {
  writeFileSync(path.join(project, "package.json"), "{}");
  await checkInstall(project, path.join(project, npm(ROOT, "pack", "--silent", "--pack-destination", project)));
  console.log("Installed from a tarball, the package serves, records, shares, exports and verifies a run.");

  const commit = execFileSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).trim();
  await checkInstall(project, `git+${pathToFileURL(path.resolve(ROOT))}#${commit}`);
  console.log("So it does from a git URL.");
} finally {
  rmSync(project, { recursive: true });
}
