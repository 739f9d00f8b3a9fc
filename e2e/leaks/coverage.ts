// Every route and page, with who may use it. The leak test fails for one that is in app/ and not here.
import { reaches, type Level } from "@/lib/levels/level";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { MCP_HEADERS, toolCall } from "../support/mcp";
import { must, unique } from "../support/office";
import { ask } from "../support/requests";
import { PASSWORD } from "../support/site";
import { HIDDEN_STEP, MARKERS, type Caller, type World } from "./world";

export interface Call {
  /** For the segments in brackets. `project` and a run's `id` are filled in already. */
  params?: Record<string, string>;
  query?: string;
  body?: unknown;
  headers?: Record<string, string>;
  /** Who shows that a change is well formed by making it, if not the first caller who may. */
  control?: Client;
  /** It goes by the level in the project, which an approved request for the run does not raise. */
  isOfProject?: boolean;
}

export interface Coverage {
  allows: (caller: Caller, run: string) => boolean;
  /** The highest marker that a member at bodies must find in the reply, which proves that the test can see one. */
  shows?: Level;
  /** For a POST that only reads, which everyone who may then calls too. */
  reads?: boolean;
  /** For a route that takes a personal token and no other credential. */
  tokenOnly?: boolean;
  /** For a read that names a run, but not as `runs/[id]`. It is tried on each run. */
  namesRun?: boolean;
  /** The request, or several. A function can make the things that it is about. */
  call?: Call | ((world: World, run: string) => Call | Call[] | Promise<Call | Call[]>);
  /** What those who may get, where that is not a success. */
  status?: number;
}

type Rule = Coverage["allows"];

const anyone: Rule = () => true;
const nobody: Rule = () => false;
const users: Rule = ({ kind }) => kind === "user";
const admins: Rule = ({ admin }) => admin === true;
const keys: Rule = ({ kind }) => kind === "key";
const members =
  (needed: Level): Rule =>
  ({ kind, level }) =>
    kind === "user" && reaches(level, needed);
const readers =
  (needed: Level): Rule =>
  (caller, run) =>
    reaches(caller.level, needed) && (caller.run ?? run) === run;
const either =
  (...rules: Rule[]): Rule =>
  (...given) =>
    rules.some((rule) => rule(...given));

const both =
  (...rules: Rule[]): Rule =>
  (...given) =>
    rules.every((rule) => rule(...given));

const R = "/api/projects/[project]/runs/[id]";
const ofSomeone = async ({ office }: World) => ({ email: (await office.person(null)).email });
const ofMembership = async (world: World) => ({
  params: { ...(await ofSomeone(world)), team: await world.office.add("team") },
});

const newView = ({ office }: World, terms: object = {}) =>
  must(office.send("POST", "/api/views", { project: "default", name: "Ours", shared: true, ...terms }));

const ofNote = async ({ office }: World, run: string) => ({
  note: (await must(office.send("POST", `${runPath(run)}/notes`, { text: MARKERS.bodies }))).id,
});

const ofRequest = async ({ office }: World, run: string) => ({
  params: { id: await ask(await office.person("names"), run) },
});

const P = "/api/projects/[project]";
const ofProblem = ({ problem }: World) => ({ params: { problem } });

// Nothing that these tests do sets it off, and its test message goes to the site itself.
const alertTerms = ({ office }: World) => ({ when: "stalled", url: `${office.url}/api/health` });
const ofAlert = async (world: World) => ({
  params: { alert: (await must(world.office.send("POST", "/api/projects/default/alerts", alertTerms(world)))).id },
});

const comparedWithOther = ({ runs }: World, run: string) => ({
  query: `left=default/${run}&right=default/${runs.find((other) => other !== run)}`,
  isOfProject: true,
});

const READS: Record<string, Coverage> = {
  [`GET ${R}`]: { allows: readers("names"), shows: "bodies" },
  [`GET ${R}/feed`]: { allows: readers("names"), shows: "bodies", call: { query: "level=$own" } },
  [`GET ${R}/replay`]: { allows: readers("names"), shows: "bodies" },
  [`GET ${R}/events/[seq]`]: { allows: readers("names"), shows: "bodies", call: { params: { seq: "2" } } },
  [`GET ${R}/outline`]: { allows: readers("names"), shows: "bodies" },
  [`GET ${R}/exchanges`]: { allows: readers("names"), shows: "bodies" },
  [`GET ${R}/step`]: {
    allows: readers("names"),
    shows: "bodies",
    call: ({ stepIn }, run) => ({ query: `step=${stepIn(run)}` }),
  },
  [`GET ${R}/conversation`]: {
    allows: either(readers("bodies"), (caller, run) => caller.isConversation === true && caller.run === run),
  },
  [`GET ${R}/markdown`]: { allows: members("names"), shows: "bodies" },
  [`GET ${P}/problems`]: { allows: members("names"), shows: "bodies" },
  [`GET ${P}/problems/[problem]`]: { allows: members("names"), shows: "bodies", call: ofProblem },
  [`GET ${P}/threads`]: { allows: members("names"), shows: "bodies" },
  [`GET ${P}/users`]: { allows: members("bodies"), shows: "bodies" },
  [`GET ${P}/scores`]: { allows: members("names"), shows: "bodies" },
  [`GET ${P}/alerts`]: { allows: admins },
  [`GET ${P}/alerts/[alert]/deliveries`]: { allows: both(members("names"), admins), call: ofAlert },
  "GET /api/overview/scores": { allows: users, shows: "usage" },
  [`GET ${R}/costs`]: { allows: readers("usage") },
  [`GET ${R}/export`]: { allows: readers("bodies"), shows: "bodies" },
  [`GET ${R}/outputs/[...name]`]: {
    allows: readers("bodies"),
    shows: "bodies",
    call: ({ runs }) => ({ params: { id: runs[1] as string, name: "response.txt" } }),
  },
  [`GET ${R}/related`]: { allows: members("names") },
  [`GET ${R}/notes`]: { allows: members("names"), shows: "bodies" },
  [`GET ${R}/scores`]: { allows: members("names"), shows: "bodies" },
  [`GET ${R}/marks`]: { allows: members("names") },
  "GET /api/projects/[project]/people": { allows: members("names") },
  "GET /api/inbox": { allows: users, shows: "bodies" },
  [`GET ${R}/shares`]: { allows: members("names") },
  [`GET ${R}/requests`]: { allows: members("names") },
  "GET /api/requests": { allows: users },
  "GET /api/requests/[id]": { allows: admins, call: ofRequest },
  [`GET ${R}/readers`]: { allows: admins },
  "GET /api/runs": { allows: users, shows: "bodies", call: () => [{}, { query: "q=needle" }] },
  "GET /api/compare": {
    allows: members("names"),
    shows: "bodies",
    namesRun: true,
    call: comparedWithOther,
  },
  // A tool's refusal is a result, so every user is answered with 200.
  "POST /mcp": {
    allows: users,
    shows: "bodies",
    reads: true,
    tokenOnly: true,
    namesRun: true,
    call({ stepIn, problem }, id) {
      const run = { project: "default", id, level: "$own" };
      return [
        toolCall("search_runs", {}),
        toolCall("search_runs", { q: "needle", level: "$own" }),
        toolCall("break_down_runs", { by: "user" }),
        toolCall("list_problems", { project: "default" }),
        toolCall("read_problem", { project: "default", problem }),
        toolCall("list_threads", { project: "default" }),
        toolCall("read_outline", run),
        toolCall("read_step", { ...run, step: stepIn(id) }),
      ].map((body) => ({ body, headers: MCP_HEADERS, isOfProject: !("id" in body.params.arguments) }));
    },
  },
  "GET /api/views": {
    allows: users,
    shows: "bodies",
    call: async (world) => {
      const [{ title }] = (await world.office.json("/api/runs?project=default&source=runglass")).runs;
      await newView(world, { filter: { q: title } });
      await newView(world, { sort: `score.n${MARKERS.usage}` });
      return {};
    },
  },
  "GET /api/runs/changes": { allows: users },
  "GET /api/projects/[project]/connection": { allows: either(members("names"), admins), shows: "bodies" },
  "GET /api/runs/download": { allows: users, shows: "bodies", call: () => [{}, { query: "format=jsonl" }] },
  "GET /api/runs/values": { allows: users, shows: "bodies", call: { query: "field=user" } },
  "GET /api/projects/[project]/overview": { allows: members("names"), shows: "usage" },
  "GET /api/projects/[project]/breakdown": { allows: members("names"), shows: "usage", call: { query: "by=model" } },
  "GET /api/overview": { allows: users, shows: "usage" },
  "GET /api/overview/breakdown": { allows: users, shows: "usage", call: { query: "by=model" } },
  "GET /api/overview/download": { allows: users, shows: "usage", call: { query: "by=model" } },
  "GET /api/overview/graph": { allows: users },
  "GET /api/metrics": { allows: admins },
  "GET /api/storage": { allows: admins },
  "GET /api/storage/jobs": { allows: admins },
  "POST /api/storage/count": { allows: admins, reads: true, call: { body: { by: "project", project: "default" } } },
  "GET /api/shares": { allows: users },
  "GET /api/tokens": { allows: users },
  "GET /api/prices": { allows: admins },
  "GET /api/admin/directory": { allows: admins },
  "GET /api/admin/tokens": { allows: admins },
  "GET /api/admin/projects/[project]/audiences": { allows: admins },
  "GET /api/admin/projects/[project]/keeping": { allows: admins },
  "GET /api/admin/audit": { allows: admins },
  "GET /api/admin/audit/csv": { allows: admins },
  "GET /api/openapi.json": { allows: anyone },
  "GET /api/access": { allows: anyone },
  "GET /api/health": { allows: anyone },
  "GET /api/auth/[...nextauth]": { allows: anyone, call: { params: { nextauth: "session" } } },
  "GET /langsmith/info": { allows: anyone },
};

const CHANGES: Record<string, Coverage> = {
  [`POST ${R}/shares`]: { allows: members("bodies"), call: { body: { level: "bodies" }, isOfProject: true } },
  [`POST ${R}/notes`]: { allows: members("names"), call: { body: { text: "Looks wrong" } } },
  [`PATCH ${R}/notes/[note]`]: {
    allows: members("bodies"),
    call: async (world, run) => ({ params: await ofNote(world, run), body: { resolved: true } }),
  },
  [`DELETE ${R}/notes/[note]`]: {
    allows: both(members("bodies"), admins),
    call: async (world, run) => ({ params: await ofNote(world, run) }),
  },
  [`POST ${R}/scores`]: { allows: members("usage"), call: { body: { name: "helpful", value: true } } },
  [`DELETE ${R}/scores`]: { allows: members("usage"), call: { query: "name=helpful" } },
  [`PUT ${R}/star`]: { allows: members("names") },
  [`DELETE ${R}/star`]: { allows: members("names") },
  [`PUT ${R}/keep`]: { allows: both(members("names"), admins) },
  [`DELETE ${R}/keep`]: { allows: both(members("names"), admins) },
  [`PATCH ${P}/problems/[problem]`]: {
    allows: members("names"),
    call: (world) => ({ ...ofProblem(world), body: { state: "open" } }),
  },
  [`POST ${P}/alerts`]: { allows: both(members("names"), admins), call: (world) => ({ body: alertTerms(world) }) },
  [`POST ${P}/alerts/[alert]/test`]: { allows: admins, call: ofAlert },
  [`PATCH ${P}/alerts/[alert]`]: {
    allows: both(members("names"), admins),
    call: async (world) => ({ ...(await ofAlert(world)), body: { url: alertTerms(world).url } }),
  },
  [`DELETE ${P}/alerts/[alert]`]: { allows: admins, call: ofAlert },
  "POST /api/inbox/read": { allows: users, call: { body: {} } },
  "DELETE /api/shares/[id]": {
    allows: admins,
    call: async ({ office }, run) => ({ params: { id: (await share(office, run, "names")).link.id } }),
  },
  "POST /api/views": { allows: members("names"), call: { body: { project: "default", name: "Mine" } } },
  "PATCH /api/views/[id]": {
    allows: (caller, run) => admins(caller, run) && members("names")(caller, run),
    call: async (world) => ({ params: { id: (await newView(world)).id }, body: { name: "Renamed" } }),
  },
  "DELETE /api/views/[id]": {
    allows: (caller, run) => admins(caller, run) && members("names")(caller, run),
    call: async (world) => ({ params: { id: (await newView(world)).id } }),
  },
  [`POST ${R}/requests`]: {
    allows: members("names"),
    call: async ({ office }) => ({
      body: { level: "bodies", reason: "A ticket" },
      control: await office.person("names"),
    }),
  },
  "POST /api/requests/[id]/approve": {
    allows: admins,
    call: async (world, run) => ({ ...(await ofRequest(world, run)), body: { minutes: 10 } }),
  },
  "POST /api/requests/[id]/decline": { allows: admins, call: ofRequest },
  "DELETE /api/requests/[id]": { allows: admins, call: ofRequest },
  "POST /api/tokens": { allows: users, call: { body: { name: "Script" } } },
  "DELETE /api/tokens/[id]": {
    allows: admins,
    async call({ office }) {
      await office.newToken();
      return { params: { id: (await office.json("/api/tokens")).tokens[0].id } };
    },
  },
  "PUT /api/account/password": { allows: users, call: { body: { current: PASSWORD, password: PASSWORD } } },
  "DELETE /api/account/sessions": {
    allows: users,
    call: async ({ office }) => ({ control: await office.person(null) }),
  },
  "POST /api/admin/users": { allows: admins, call: { body: { addresses: "legal@example.com" } } },
  "PATCH /api/admin/users/[email]": {
    allows: admins,
    call: async (world) => ({ params: await ofSomeone(world), body: { admin: true } }),
  },
  "DELETE /api/admin/users/[email]": { allows: admins, call: async (world) => ({ params: await ofSomeone(world) }) },
  "POST /api/admin/users/[email]/reset": {
    allows: admins,
    call: async (world) => ({ params: await ofSomeone(world) }),
  },
  "POST /api/admin/teams": { allows: admins, call: { body: { name: unique("team") } } },
  "DELETE /api/admin/teams/[team]": {
    allows: admins,
    call: async ({ office }) => ({ params: { team: await office.add("team") } }),
  },
  "PUT /api/admin/teams/[team]/members/[email]": { allows: admins, call: ofMembership },
  "DELETE /api/admin/teams/[team]/members/[email]": { allows: admins, call: ofMembership },
  "POST /api/admin/projects": { allows: admins, call: { body: { name: unique("project") } } },
  "PATCH /api/admin/projects/[project]": { allows: admins, call: { body: { ceiling: "bodies" } } },
  "PUT /api/admin/projects/[project]/retention": { allows: admins, call: { body: { days: null } } },
  "PATCH /api/admin/projects/[project]/audiences": { allows: admins, call: { body: { approvers: [] } } },
  "PATCH /api/admin/projects/[project]/keeping": { allows: admins, call: { body: { masks: [] } } },
  "POST /api/admin/masks": { allows: admins, call: { body: { text: "Sample" } } },
  "PUT /api/admin/grants": {
    allows: admins,
    call: ({ office }) => ({ body: { project: "default", user: office.email, level: "bodies" } }),
  },
  "POST /api/projects/[project]/keys": { allows: admins, call: { body: { name: "Agent" } } },
  "PATCH /api/projects/[project]/agents/[id]": {
    allows: admins,
    async call({ office }) {
      await must(office.send("POST", "/api/agent/register", { userId: (await office.key()).token }));
      const { agents } = await office.json("/api/projects/default/connection");
      return { params: { id: agents[0].id }, body: { name: "renamed" } };
    },
  },
  "POST /api/projects/[project]/samples": { allows: either(members("bodies"), admins) },
  "POST /api/projects/[project]/archives": {
    allows: either(members("bodies"), admins),
    status: 400,
    call: { query: "name=runs.zip", body: "no archive" },
  },
  "POST /api/storage/delete": { allows: admins, call: { body: { by: "run", project: "default", value: "missing" } } },
  "POST /api/storage/erase": { allows: admins, call: { body: { by: "run", project: "default", value: "missing" } } },
  "PUT /api/prices": { allows: admins, call: { body: { model: "small-1", input: 1, output: 2 } } },
  "DELETE /api/prices": { allows: admins, call: { query: "model=small-1" } },
  "POST /api/auth/[...nextauth]": {
    allows: anyone,
    reads: true,
    call: { params: { nextauth: "callback/credentials" }, body: {} },
  },
  // The credential of these two is the token in the body.
  "POST /api/setup": { allows: nobody, call: { body: { token: "guess", email: "x@example.com", password: PASSWORD } } },
  "POST /api/join": { allows: nobody, call: { body: { token: "guess", password: PASSWORD } } },
};

const WRITES: Record<string, Coverage> = {
  // A key that writes to a run which exists is told so, and no more.
  "POST /api/ingest/runs/[id]": { allows: keys, status: 409, call: { body: { from: 0, writer: "another" } } },
  "POST /api/ingest/runs/[id]/scores": { allows: keys, call: { body: { name: "helpful", value: 1 } } },
  "POST /langsmith/feedback": { allows: keys, call: { body: { run_id: "later", key: "helpful", score: 1 } } },
  "PATCH /langsmith/feedback/[id]": { allows: keys, status: 400, call: { body: { score: 0 } } },
  "DELETE /langsmith/feedback/[id]": { allows: keys },
  "POST /api/public/ingestion": { allows: keys, call: { body: { batch: [] } } },
  "POST /api/public/scores": { allows: keys, call: { body: { traceId: "later", name: "helpful", value: 1 } } },
  "POST /api/ingest/files": { allows: keys, call: { body: { source: "codex", items: [] } } },
  "POST /api/ingest/evidence": { allows: keys, call: { body: { folders: [] } } },
  "POST /api/ingest/evidence/[id]/[call]": {
    allows: keys,
    status: 400,
    call: { params: { call: "resume" }, body: "none" },
  },
  "POST /v1/traces": { allows: keys, call: { body: {} } },
  "POST /api/public/otel/v1/traces": { allows: keys, call: { body: {} } },
  "POST /langsmith/otel/v1/traces": { allows: keys, call: { body: {} } },
  "POST /v1/logs": { allows: keys, call: { body: {} } },
  "POST /langsmith/runs": { allows: keys, status: 400, call: { body: {} } },
  "PATCH /langsmith/runs/[id]": { allows: keys, status: 400, call: { body: "none" } },
  "POST /langsmith/runs/batch": { allows: keys, call: { body: {} } },
  "POST /langsmith/runs/multipart": { allows: keys, status: 400, call: { body: {} } },
  "POST /api/agent/register": { allows: keys, call: { body: { userId: "$secret" } } },
  "POST /k/[key]/api/agent/register": { allows: keys, call: { params: { key: "$secret" }, body: {} } },
  "POST /k/[key]/api/agent/session": { allows: keys, status: 400, call: { params: { key: "$secret" }, body: {} } },
  "PATCH /k/[key]/api/agent/session": { allows: keys, status: 400, call: { params: { key: "$secret" }, body: {} } },
  "POST /k/[key]/api/agent/session/[id]/trace": {
    allows: keys,
    status: 400,
    call: { params: { key: "$secret" }, body: "none" },
  },
  // These take an agent id, and none of the callers' secrets is one.
  "POST /api/agent/session": { allows: nobody, call: { body: {} } },
  "PATCH /api/agent/session": { allows: nobody, call: { body: {} } },
  "POST /api/agent/session/[id]/trace": { allows: nobody, call: { body: {} } },
};

const PAGES: Record<string, Coverage> = {
  "PAGE /": { allows: users, shows: "bodies" },
  "PAGE /p/[project]/runs/[id]": { allows: members("names"), shows: "bodies" },
  "PAGE /p/[project]": { allows: members("names") },
  "PAGE /overview": { allows: users },
  "PAGE /p/[project]/problems": { allows: members("names") },
  "PAGE /p/[project]/problems/[problem]": { allows: members("names"), call: ofProblem },
  "PAGE /p/[project]/threads": { allows: members("names") },
  "PAGE /p/[project]/threads/[thread]": { allows: members("names"), call: ({ thread }) => ({ params: { thread } }) },
  "PAGE /p/[project]/users": { allows: members("names") },
  "PAGE /p/[project]/users/threads": { allows: members("names"), call: { query: "user=someone" } },
  "PAGE /p/[project]/alerts": { allows: admins },
  "PAGE /compare": {
    allows: members("names"),
    shows: "bodies",
    namesRun: true,
    call: comparedWithOther,
  },
  "PAGE /r/[id]": { allows: users, namesRun: true },
  "PAGE /s/[token]": {
    allows: anyone,
    // A link at bodies may name its step to whoever holds it.
    call: async ({ office }, run) =>
      [
        await share(office, run, "bodies"),
        await share(office, run, "names", { step: HIDDEN_STEP }),
        await share(office, run, "bodies", { step: HIDDEN_STEP, view: "conversation" }),
      ].map(({ link }) => ({ params: { token: link.token } })),
  },
  "PAGE /p/[project]/connect": { allows: either(members("names"), admins), shows: "bodies" },
  "PAGE /p/[project]/privacy": { allows: either(members("names"), admins) },
  "PAGE /admin/prices": { allows: admins },
  "PAGE /admin/storage": { allows: admins },
  "PAGE /home": { allows: users, status: 307 },
  "PAGE /requests": { allows: users },
  "PAGE /account": { allows: users },
  "PAGE /admin": { allows: admins, status: 307 },
  "PAGE /admin/people": { allows: admins },
  "PAGE /admin/teams": { allows: admins },
  "PAGE /admin/access": { allows: admins },
  "PAGE /admin/projects": { allows: admins },
  "PAGE /admin/keys": { allows: admins },
  "PAGE /admin/links": { allows: admins },
  "PAGE /admin/audit": { allows: admins },
  "PAGE /admin/audit/run": { allows: admins, call: (_, run) => ({ query: `project=default&run=${run}` }) },
  "PAGE /sign-in": { allows: anyone },
  "PAGE /setup": { allows: anyone },
  "PAGE /join": { allows: anyone },
};

/** In a call, `$own` stands for the caller's level and `$secret` for their token. Reads go first, before anything changes. */
export const COVERAGE = { ...READS, ...PAGES, ...WRITES, ...CHANGES };
