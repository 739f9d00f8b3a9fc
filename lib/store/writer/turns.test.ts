import { expect, test } from "vitest";
import { Turns } from "./turns";

function queueOf(sizes: number[], { isWatched = false, liveRunsAreElsewhere = false } = {}) {
  const clock = { now: 0 };
  const turns = new Turns<{ size: number }>(
    liveRunsAreElsewhere,
    () => isWatched,
    () => clock.now,
  );
  const add = (...more: number[]) => more.forEach((size) => turns.add({ size }));
  add(...sizes);
  return { turns, clock, add, take: () => turns.take().map(({ size }) => size) };
}

test("a small write passes an upload, and commits by itself between two of its commits", () => {
  const { add, take } = queueOf([500, 500]);
  expect(take()).toEqual([500]);
  add(1);
  expect([take(), take(), take()]).toEqual([[1], [500], []]);
});

test("it does so too when all of a backlog is overdue", () => {
  const { clock, add, take } = queueOf([500, 500, 500]);
  take();
  clock.now += 60_000;
  add(1);
  expect([take(), take()]).toEqual([[1], [500]]);
});

test("the last few spans of a long request are not taken for a live run's", () => {
  const { turns, add, take } = queueOf([], { isWatched: true });
  turns.add({ size: 1, isBulk: true });
  take();
  add(200, 200);
  expect(take()).toEqual([200, 200]);
});

test("a write that is larger than a commit goes alone", () => {
  const { take } = queueOf([5000, 5000], { isWatched: true });
  expect([take(), take()]).toEqual([[5000], [5000]]);
});

test("commits shrink for a while after a live run's write, and further if a run is watched", () => {
  const twenties = Array.from({ length: 100 }, () => 20);
  expect(queueOf(twenties, { isWatched: true }).take()).toHaveLength(25);

  const watched = queueOf([1], { isWatched: true });
  watched.take();
  watched.add(...twenties);
  expect(watched.take()).toHaveLength(1);

  const { clock, add, take } = queueOf([1]);
  take();
  add(...twenties);
  expect(take()).toHaveLength(6);
  clock.now += 5000;
  expect(take()).toHaveLength(25);
});

test("a thread that sees no live write keeps its commits small while any run is watched", () => {
  const sizes = [true, false].map((isWatched) => {
    const { take } = queueOf(
      Array.from({ length: 30 }, () => 20),
      { isWatched, liveRunsAreElsewhere: true },
    );
    return take().length;
  });
  expect(sizes).toEqual([1, 25]);
});

test.each([1, 100, 300])("%i small writes for each commit do not starve an upload", (crowd) => {
  const { clock, add, take } = queueOf([512]);
  let commits = 0;
  do {
    add(...Array.from({ length: crowd }, () => 1));
    clock.now += 100;
  } while (!take().includes(512) && ++commits < 1000);
  // Only those that came in its first 2.6 seconds go ahead of it, 128 to a commit.
  expect(commits).toBeLessThanOrEqual(Math.floor((26 * crowd) / 128));
});
