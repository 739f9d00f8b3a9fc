import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { inSeconds, must, Office } from "../support/office";
import { Site } from "../support/site";
import { until } from "../support/wait";
import { event } from "../support/writer";

let site: Site;
let office: Office;
beforeAll(async () => void (office = await Office.open((site = await Site.start()))));
afterAll(() => site.close());

/** A live run in a project of its own, which `member` reads by way of a team. */
async function scene() {
  const [project, team] = [await office.add("project"), await office.add("team")];
  await office.grant({ team }, "bodies", { project });
  const member = await office.person(null, { team });
  const writer = await office.record([event("run_created", { note: "before" })], project);
  const link = (terms?: object) => share(member, writer.id, "bodies", terms, project);
  return { project, team, member, email: member.email, writer, link };
}

type Scene = Awaited<ReturnType<typeof scene>>;
type Reader = { client: Client; cut: () => Promise<unknown> };

const asMember = (cut: (given: Scene) => Promise<unknown>) => (given: Scene) => ({
  client: given.member,
  cut: () => cut(given),
});
const asLink = (cut: (given: Scene, id: string) => Promise<unknown>) => async (given: Scene) => {
  const client = await given.link();
  return { client, cut: () => cut(given, client.link.id) };
};
const command = (...args: string[]) => site.ok(args);

async function ownGrantOnly({ team, email, project }: Scene, terms: object = {}) {
  await office.admin("DELETE", `teams/${team}`);
  await office.grant({ user: email }, "bodies", { project, ...terms });
}

async function expiring(open: (terms: { expires_at: string }) => Promise<Client>) {
  const expires_at = inSeconds(6);
  return { client: await open({ expires_at }), cut: () => sleep(Date.parse(expires_at) - Date.now()) };
}

const CUTS: Record<string, (given: Scene) => Reader | Promise<Reader>> = {
  "demoting a user": (given) =>
    ownGrantOnly(given).then(() =>
      asMember(({ email, project }) => office.grant({ user: email }, "usage", { project }))(given),
    ),
  "demoting a user by command": (given) =>
    ownGrantOnly(given).then(() => asMember(({ email, project }) => command("grant", email, project, "usage"))(given)),
  "demoting a team by command": asMember(({ team, project }) => command("team", "grant", team, project, "names")),
  "leaving a team": asMember(({ team, email }) => office.admin("DELETE", `teams/${team}/members/${email}`)),
  "leaving a team by command": asMember(({ team, email }) => command("team", "leave", team, email)),
  "lowering the ceiling": asMember(({ project }) => office.admin("PATCH", `projects/${project}`, { ceiling: "usage" })),
  "lowering the ceiling by command": asMember(({ project }) =>
    command("project", "set", project, "--ceiling", "usage"),
  ),
  "disabling a user": asMember(({ email }) => office.admin("PATCH", `users/${email}`, { disabled: true })),
  "signing out everywhere": asMember(({ member }) => must(member.send("DELETE", "/api/account/sessions"))),
  "disabling a link's creator": asLink(({ email }) => office.admin("PATCH", `users/${email}`, { disabled: true })),
  "disabling a link's creator by command": asLink(({ email }) => command("user", "disable", email)),
  "demoting a link's creator": asLink(({ team, project }) => office.grant({ team }, "usage", { project })),
  "turning links off by command": asLink(({ project }) => command("project", "set", project, "--link-ceiling", "none")),
  "revoking a link": asLink(({ member }, id) => must(member.send("DELETE", `/api/shares/${id}`))),
  "revoking a link by command": asLink((_, id) => command("share", "revoke", id)),
  "revoking a token by command": async ({ member }) => {
    const client = await member.newToken();
    const [{ id }] = (await member.json("/api/tokens")).tokens;
    return { client, cut: () => command("token", "revoke", id) };
  },
  "a link's expiry": ({ link }) => expiring(link),
  "a token's expiry": ({ member }) => expiring((terms) => member.newToken(terms)),
  "a grant's expiry": (given) => expiring((terms) => ownGrantOnly(given, terms).then(() => given.member)),
};

test.each(Object.entries(CUTS))(
  "%s ends an open feed, which gets nothing written a second later",
  async (_, prepare) => {
    const given = await scene();
    const { client, cut } = await prepare(given);
    const feed = `${runPath(given.writer.id, given.project)}/feed?level=bodies`;
    const [stream, bystander] = await Promise.all([
      client.stream(feed),
      office.stream(feed.replace("bodies", "usage")),
    ]);
    await until(() => JSON.stringify(stream.items).includes("before"), "the first item");

    await cut();
    await sleep(1000);
    await given.writer.append(event("note_added", { note: "after" }));
    await until(() => JSON.stringify(bystander.items).includes("note_added"), "the bystander's feed to go on");
    await stream.ended;

    expect(stream.items.map(({ type }) => type)).toEqual(["event", "dropped"]);
    expect(stream.items.at(-1)).toMatchObject({ reason: "access" });
    expect([401, 403, 404]).toContain((await client.fetch(feed)).status);
    await bystander.close();
  },
);
