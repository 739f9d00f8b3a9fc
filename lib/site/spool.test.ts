import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { MIB } from "../errors/limits";
import { Allowance } from "./allowance";
import { Spool, throughSpool } from "./spool";

test("bytes come back as they went in, also past what memory may hold", async () => {
  const [full, spool] = [new Spool(), new Spool()];
  await full.add(Buffer.alloc(47 * MIB));
  const chunks = [1, 700_000, 700_000, 0, 5].map((size) => randomBytes(size));
  for (const chunk of chunks) await spool.add(chunk);
  const bytes = Buffer.concat(chunks);
  expect((await spool.whole()).equals(bytes)).toBe(true);
  expect((await buffer(spool.slices())).equals(bytes)).toBe(true);

  const [first, second] = [throughSpool(bytes), throughSpool(bytes)];
  for (const reader of [first, second]) expect((await buffer(reader)).equals(bytes)).toBe(true);
  for (const each of [full, spool]) each.close();
});

test("a spool that nobody uses gives its bytes up", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const spool = new Spool();
  vi.advanceTimersByTime(5 * 60_000);
  await expect(spool.add(Buffer.alloc(1))).rejects.toMatchObject({ status: 408 });
});

test("room is given in order, and one who gives up lets the next in", async () => {
  const room = new Allowance(10);
  const release = await room.take(6);
  const order: string[] = [];
  const large = room.take(20, 1).then((taken) => order.push(`large ${taken}`));
  await Promise.all([large, room.during(4, async () => order.push("small"))]);
  expect(order).toEqual(["large null", "small"]);
  release();
  expect(await room.take(20, 1)).not.toBeNull();
});
