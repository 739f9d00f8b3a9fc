import { expect, test } from "vitest";
import { editsSince } from "./edits";
import { textOf } from "./message";
import { conversationOf } from "./read";

const system = (content) => ({ role: "system", content });
const user = (content) => ({ role: "user", content });
const said = (content) => ({ role: "assistant", content });

function edits(earlier, reply, request) {
  const found = editsSince(conversationOf({ request: earlier, response: reply }), conversationOf({ request }).request);
  return found && [found.changed.map((message) => textOf([message])), found.dropped];
}

const EARLIER = [system("It is 9:00."), user("yes"), said("When?"), user("yes")];
const NEXT = [said("Booked."), user("Thanks")];

test("a history that only grew has no edits", () => {
  expect(edits(EARLIER, "Booked.", [...EARLIER, ...NEXT])).toEqual([[], 0]);
});

test("a new prompt and a cleared message are changes", () => {
  const request = [system("It is 9:01."), user("[cleared]"), ...EARLIER.slice(2), ...NEXT];
  expect(edits(EARLIER, "Booked.", request)).toEqual([["It is 9:01.", "[cleared]"], 0]);
});

test("early turns that are trimmed or summed up are counted", () => {
  expect(edits(EARLIER, "Booked.", [EARLIER[0], EARLIER[3], ...NEXT])).toEqual([[], 2]);
  expect(edits(EARLIER, "Booked.", [EARLIER[0], user("So far: a table."), ...NEXT])).toEqual([["So far: a table."], 2]);
});

test("a call that does not go on from the one before is not compared with it", () => {
  expect(edits(EARLIER, "No table is free.", [...EARLIER, ...NEXT])).toBeNull();
});

test("a cache mark that moves is no change", () => {
  const result = (more) =>
    user([{ type: "tool_result", tool_use_id: "t", content: [{ type: "text", text: "7", ...more }] }]);
  const marked = result({ cache_control: { type: "ephemeral" } });
  expect(edits([marked], "Booked.", [result({}), ...NEXT])).toEqual([[], 0]);
});
