import { expect, onTestFinished, test, vi } from "vitest";
import { OPERATOR } from "@/lib/access/viewer";
import * as client from "@/lib/db/client";
import { notifyHere } from "@/lib/db/notifications";
import { listTopic } from "@/lib/db/topics";
import { followListChanges } from "@/lib/features/feed/list-changes";
import { LocalSite } from "../support/local-site";

test("a list's stream ends when the database goes away, so that its page does not look live", async () => {
  const site = await LocalSite.start();
  onTestFinished(async () => {
    vi.restoreAllMocks();
    await site.close();
  });
  const items: unknown[] = [];
  const left = new AbortController();

  await (
    await followListChanges(OPERATOR)
  ).pipe((bytes) => {
    items.push(JSON.parse(/^data: (.*)/m.exec(Buffer.from(bytes).toString())?.[1] ?? "null"));
    if (items.length > 1) return void left.abort();
    vi.spyOn(client, "database").mockRejectedValue(new Error("Can't reach database server"));
    notifyHere([listTopic("default")]);
  }, left.signal);

  expect(items).toEqual([{ type: "changed" }, { type: "dropped", reason: "error" }]);
});
