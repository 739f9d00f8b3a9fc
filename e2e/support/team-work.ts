// What people add to a site beside its runs. Stored formats hold it from the third on.
import { runPath, type Client } from "./client";
import { must } from "./office";
import type { Site } from "./site";

const RUN = runPath("labelled");
const PROJECT = "/api/projects/default";

export async function addTeamWork(site: Site, admin: Client, member: Client) {
  const post = (path: string, body: object) => must(admin.send("POST", path, body));
  const note = await post(`${RUN}/notes`, { text: "Is this the right refund?", level: "usage" });
  await must(member.send("POST", `${RUN}/notes`, { text: "It is.", reply_to: note.id }));
  await post(`${RUN}/scores`, { name: "accuracy", value: 0.4, comment: "Half right" });
  await must(admin.send("PUT", `${RUN}/star`));
  await must(admin.send("PUT", `${RUN}/keep`));
  await post("/api/views", { project: "default", name: "Failed", shared: true, filter: { status: "failed" } });
  await must(member.send("POST", `${RUN}/requests`, { level: "bodies", reason: "A complaint" }));

  // In a project with no runs, so that a test which opens the fixture sends no message.
  await site.ok(["project", "add", "quiet"]);
  await site.ok(["grant", (await admin.json(`${RUN}/notes`)).notes[0].author, "quiet", "bodies"]);
  await post("/api/projects/quiet/alerts", { when: "new_problem", url: "http://127.0.0.1:9/hook" });
  await site.ok(["project", "set", "quiet", "--mask", "cards", "--open-label", "release=names"]);

  const [problem] = (await admin.json(`${PROJECT}/problems?since=2000-01-01`)).problems;
  await must(admin.send("PATCH", `${PROJECT}/problems/${problem.id}`, { state: "ignored" }));
}

export async function teamWorkOf(admin: Client) {
  const { problems } = await admin.json(`${PROJECT}/problems?since=2000-01-01&state=ignored`);
  const { starred, kept } = await admin.json(`${RUN}/marks`);
  const { projects } = await admin.json("/api/admin/directory");
  return {
    notes: (await admin.json(`${RUN}/notes`)).notes,
    scores: (await admin.json(`${RUN}/scores`)).scores,
    marks: { starred, kept },
    views: (await admin.json("/api/views")).views,
    requests: (await admin.json("/api/requests")).requests,
    alerts: (await admin.json("/api/projects/quiet/alerts")).alerts,
    project: projects.find(({ name }: { name: string }) => name === "quiet"),
    ignored: problems.map(({ id }: { id: string }) => id),
  };
}
