import { unzipSync } from "fflate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import type { Client } from "../support/client";
import { LinkClient } from "../support/links";
import { Session } from "../support/office";
import { Site } from "../support/site";
import { callersOf, isOfKind } from "./contracts";
import { COVERAGE, type Call, type Coverage } from "./coverage";
import { appFiles, routesInTree } from "./routes";
import { buildWorld, MARKERS, nameMarker, type Caller, type World } from "./world";

const SECRET = /\brg[a-z]_[0-9a-f]{48}|scrypt\$/g;

let site: Site;
let world: World;
beforeAll(
  async () => (world = await buildWorld((site = await Site.start({ RUNGLASS_ALERT_HOSTS: "127.0.0.1" })))) && undefined,
);
afterAll(() => site.close());

async function textOf(response: Response) {
  const type = response.headers.get("content-type") ?? "";
  if (type.includes("event-stream")) {
    const reader = response.body?.getReader();
    const first = await reader?.read();
    await reader?.cancel();
    return Buffer.from(first?.value ?? []).toString();
  }
  const bytes = new Uint8Array(await response.arrayBuffer());
  return Buffer.concat(type.includes("zip") ? Object.values(unzipSync(bytes)) : [bytes]).toString();
}

async function send(route: string, call: Call, client: Client, level: Level | null, more: Record<string, string> = {}) {
  const [method = "", pattern = ""] = route.split(" ");
  const secret = client instanceof LinkClient ? client.link.token : (client.token ?? "none");
  const fill = (text: string) => text.replace("$own", level ?? "names").replace("$secret", secret);
  const address = pattern.replace(
    /\[\.*(\w+)\]/g,
    (_, name) => call.params?.[name] ?? expect.fail(`Give ${route} a ${name}.`),
  );
  const path = fill(call.query ? `${address}?${call.query}` : address);
  const response = await client.fetch(path, {
    method: method === "PAGE" ? "GET" : method,
    headers: {
      "content-type": "application/json",
      "x-api-key": secret,
      "x-agent-id": secret,
      ...call.headers,
      ...more,
    },
    body: call.body === undefined ? undefined : fill(JSON.stringify(call.body)),
    redirect: "rsc" in more ? "follow" : "manual",
  });
  const text = `${JSON.stringify([...response.headers])}\n${await textOf(response)}`;
  // A page repeats its own address.
  return {
    response,
    text: (path.match(SECRET) ?? []).reduce((rest, own) => rest.replaceAll(own, ""), text.replaceAll(secret, "")),
  };
}

function markersIn(text: string) {
  // A page writes a count with commas.
  const usage = text.replaceAll(",", "").includes(MARKERS.usage);
  return {
    names: world.runs.filter((run) => text.includes(nameMarker(run))),
    usage,
    bodies: text.toUpperCase().includes(MARKERS.bodies),
  };
}

function leaksIn(text: string, { level, run }: Caller, isAllowed: boolean) {
  const { names, usage, bodies } = markersIn(text);
  const may = (needed: Level) => isAllowed && reaches(level, needed);
  return [
    ...names.filter((named) => !may("names") || (run ?? named) !== named).map((named) => `the names of ${named}`),
    ...(usage && !may("usage") ? ["usage"] : []),
    ...(bodies && !may("bodies") ? ["bodies"] : []),
  ];
}

function isRefused({ status, headers }: Response) {
  return (
    [401, 403, 404].includes(status) || (status === 307 && headers.get("location")?.startsWith("/sign-in") === true)
  );
}

async function faultsOf(route: string, { allows, status, shows, ...coverage }: Coverage, call: Call) {
  const isPage = route.startsWith("PAGE");
  const isRead = isPage || route.startsWith("GET") || coverage.reads === true;
  const run = call.params?.id ?? "";
  const tries = world.callers.flatMap((caller) =>
    caller.clients.map((client) => {
      // A page takes the cookie alone. With a credential that is not taken, a caller is someone signed out.
      const isTaken = client instanceof Session ? !coverage.tokenOnly : !isPage;
      const isOfRun = (route.includes("runs/[id]") || coverage.namesRun) && !call.isOfProject;
      const isRaised = caller.raisedOn === run && isOfRun;
      const own: Caller = isRaised ? { ...caller, level: "bodies" } : caller;
      const seen: Caller = isTaken ? own : { ...caller, kind: "nobody", level: null, admin: false };
      return { caller: seen, client, isAllowed: allows(seen, run) };
    }),
  );
  const allowed = tries.filter(({ isAllowed }) => isAllowed);
  const controls = isRead
    ? allowed
    : allowed.slice(0, 1).map((first) => ({ ...first, client: call.control ?? first.client }));

  const faults: string[] = [];
  for (const { caller, client, isAllowed } of [...tries.filter((one) => !one.isAllowed), ...controls]) {
    const fault = (what: string) => faults.push(`${caller.name} (${client.constructor.name}): ${what}`);
    const { response, text } = await send(route, call, client, caller.level);
    const isAsExpected = isAllowed
      ? status
        ? response.status === status
        : response.status < 400 && !isRefused(response)
      : isRefused(response);
    if (!isAsExpected)
      fault(`${isAllowed ? "may" : "may not"}, and got ${response.status} ${isPage ? "" : text.slice(-300)}`);

    const heard = [text];
    // As the router fetches a page, and with a level that is too high.
    if (isPage && client instanceof Session)
      heard.push((await send(route, call, client, caller.level, { rsc: "1" })).text);
    if (isRead && isAllowed && caller.level !== "bodies") {
      const query = `${call.query?.replace("level=$own", "") ?? ""}&level=bodies`;
      heard.push((await send(route, { ...call, query }, client, "bodies")).text);
    }
    for (const leak of leaksIn(heard.join(), caller, isAllowed)) fault(`was shown ${leak}`);
    if (isRead && heard.join().match(SECRET)) fault("was shown a secret");

    if (isAllowed && shows && reaches(caller.level, "bodies")) {
      const { names, usage, bodies } = markersIn(text);
      if (![names.length > 0, usage, bodies][LEVELS.indexOf(shows)]) fault(`found no marker of ${shows}`);
    }
    if (isAllowed && shows && !response.headers.get("cache-control")?.includes("no-store")) fault("may cache it");
    // proxy.ts must match every page, and no route: it would cut a large body short.
    if (/'nonce-/.test(response.headers.get("content-security-policy") ?? "") !== isPage)
      fault("proxy.ts matches wrongly");
  }
  return faults;
}

function readsRun(route: string, { namesRun = false }: Coverage) {
  return namesRun || (route.includes("runs/[id]") && /^(GET|PAGE)/.test(route));
}

async function callsOf({ call }: Coverage, run: string): Promise<Call[]> {
  const calls = [(typeof call === "function" ? await call(world, run) : call) ?? {}].flat();
  return calls.map((one) => ({ ...one, params: { project: "default", id: run, ...one.params } }));
}

test("every route and page in app/ has a line in e2e/leaks/coverage.ts", () => {
  expect(Object.keys(COVERAGE).sort()).toEqual(routesInTree().sort());
});

test("each route is tried with just the kinds of caller that its contract names", async () => {
  expect(await callersOf("GET /api/projects/[project]/runs/[id]/feed")).toEqual(["user", "link"]);
  for (const [route, { allows }] of Object.entries(COVERAGE)) {
    const kinds = await callersOf(route);
    if (kinds === undefined || kinds.includes("anyone")) continue;
    const allowed = world.callers.filter((caller) => world.runs.some((run) => allows(caller, run)));
    const unnamed = allowed.filter((caller) => !kinds.some((kind) => isOfKind(caller, kind))).map(({ name }) => name);
    const untried = kinds.filter((kind) => !allowed.some((caller) => isOfKind(caller, kind)));
    expect({ route, unnamed, untried }).toEqual({ route, unnamed: [], untried: [] });
  }
});

test("there is no server action, which would be a route that the file tree does not show", () => {
  expect(appFiles().filter(({ source }) => /["']use server["']/.test(source))).toEqual([]);
});

test("every marker is visible at bodies, and the names at names", async () => {
  const [traced = ""] = world.runs;
  expect(markersIn(await world.office.text("/api/runs"))).toEqual({ names: world.runs, usage: true, bodies: true });
  const atNames = await world.office.text(`/api/projects/default/runs/${traced}/replay?level=names`);
  expect(markersIn(atNames)).toEqual({ names: [traced], usage: false, bodies: false });
});

test.each(Object.entries(COVERAGE))("%s gives each caller no more than is theirs", async (route, coverage) => {
  for (const run of readsRun(route, coverage) ? world.runs : world.runs.slice(0, 1)) {
    for (const call of await callsOf(coverage, run)) expect(await faultsOf(route, coverage, call)).toEqual([]);
  }
});

test.each(Object.entries(COVERAGE).filter((line) => readsRun(...line)))(
  "%s answers a member of another project as if the run were missing",
  async (route, coverage) => {
    const [run = ""] = world.runs.slice(-1);
    const missing = run.replace(/.$/, "_");
    const isPage = route.startsWith("PAGE");
    const client = world.outsider.clients[isPage ? 0 : 1] as Client;
    for (const call of await callsOf(coverage, run)) {
      const replyFor = async (id: string) => {
        const { response, text } = await send(
          route,
          JSON.parse(JSON.stringify(call).replaceAll(run, id)),
          client,
          null,
        );
        // A page's scripts have a nonce, and may be sent in any order.
        const body = text.slice(text.indexOf("\n")).replace(/<script.*?<\/script>|nonce="[^"]*"/gs, "");
        return [response.status, response.headers.get("location"), body.replaceAll(id, "ID")];
      };
      expect(await replyFor(run)).toEqual(await replyFor(missing));
    }
  },
);

test("the server's log holds no secret and no content", () => {
  const log = site.server?.stderr ?? "";
  expect(log).toContain("Runglass is at");
  expect(log).not.toMatch(SECRET);
  expect(log).not.toContain(MARKERS.bodies);
});
