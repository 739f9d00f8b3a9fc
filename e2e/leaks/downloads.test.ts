import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { share } from "../support/links";
import { must, Office } from "../support/office";
import { Site } from "../support/site";
import { event } from "../support/writer";

// Well over what the sockets between the two hold.
const BYTES = 16 * 2 ** 20;

let site: Site;
let office: Office;
let id: string;
beforeAll(async () => {
  office = await Office.open((site = await Site.start()));
  const result = randomBytes(BYTES).toString("base64");
  ({ id } = await office.record([
    event("tool_called", { span_id: "t", tool: "read" }, { result }),
    event("run_completed"),
  ]));
});
afterAll(() => site.close());

/** Begins a download and leaves it unread. The function that it gives reads the rest. */
async function begin(client: Client) {
  const response = await client.fetch(`${runPath(id)}/export`);
  expect(response.status).toBe(200);
  return () =>
    response.arrayBuffer().then(
      ({ byteLength }) => (byteLength > BYTES ? "whole" : "short"),
      () => "cut",
    );
}

/** The end of a feed shows that the server has noticed the change. */
async function afterChange(client: Client, change: () => Promise<unknown>) {
  const [finish, feed] = [
    await begin(client),
    await client.stream(`${runPath(id)}/feed?level=bodies&payloads=omit&stay=1`),
  ];
  await change();
  await feed.ended;
  return finish();
}

test("a download is cut when its link is revoked, its reader lowered or its run deleted, and no other is", async () => {
  const [link, lowered] = [await share(office, id, "bodies"), await site.member("bodies")];
  const untouched = await begin(office);
  expect(await afterChange(link, () => must(office.send("DELETE", `/api/shares/${link.link.id}`)))).toBe("cut");
  expect(await afterChange(lowered, () => office.grant({ user: lowered.email }, "usage"))).toBe("cut");
  expect(await untouched()).toBe("whole");

  const deletion = { by: "run", project: "default", value: id };
  expect(await afterChange(office, () => must(office.send("POST", "/api/storage/delete", deletion)))).toBe("cut");
});
