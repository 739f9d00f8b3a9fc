import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { must, Office } from "../support/office";
import { Site } from "../support/site";
import { event } from "../support/writer";

// Well over what the sockets between the two hold.
const BYTES = 16 * 2 ** 20;

let site: Site;
let office: Office;
beforeAll(async () => void (office = await Office.open((site = await Site.start()))));
afterAll(() => site.close());

async function largeRun() {
  const result = randomBytes(BYTES).toString("base64");
  const entries = [event("tool_called", { span_id: "t", tool: "read" }, { result }), event("run_completed")];
  return (await office.record(entries)).id;
}

// A step's attachments are downloaded from its event.
describe.each(["export", "events/1"])("a download of %s", (route) => {
  /** Begins a download and leaves it unread. The function that it gives reads the rest. */
  async function begin(client: Client, id: string) {
    const response = await client.fetch(`${runPath(id)}/${route}`);
    expect(response.status).toBe(200);
    return () =>
      response.arrayBuffer().then(
        ({ byteLength }) => (byteLength > BYTES ? "whole" : "short"),
        () => "cut",
      );
  }

  /** The end of a feed shows that the server has noticed the change. */
  async function afterChange(client: Client, id: string, change: () => Promise<unknown>) {
    const [finish, feed] = [
      await begin(client, id),
      await client.stream(`${runPath(id)}/feed?level=bodies&payloads=omit&stay=1`),
    ];
    await change();
    await feed.ended;
    return finish();
  }

  const remove = (how: "delete" | "erase", id: string) =>
    must(office.send("POST", `/api/storage/${how}`, { by: "run", project: "default", value: id }));

  test("is cut when its link is revoked, its reader lowered or its run deleted, and no other is", async () => {
    const id = await largeRun();
    const [link, lowered] = [await share(office, id, "bodies"), await site.member("bodies")];
    const untouched = await begin(office, id);
    expect(await afterChange(link, id, () => must(office.send("DELETE", `/api/shares/${link.link.id}`)))).toBe("cut");
    expect(await afterChange(lowered, id, () => office.grant({ user: lowered.email }, "usage"))).toBe("cut");
    expect(await untouched()).toBe("whole");
    expect(await afterChange(office, id, () => remove("delete", id))).toBe("cut");
  });

  test("is cut when its run is erased", async () => {
    const id = await largeRun();
    expect(await afterChange(office, id, () => remove("erase", id))).toBe("cut");
  });
});
