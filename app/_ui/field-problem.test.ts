import { expect, test } from "vitest";
import * as z from "zod";
import { messageOf } from "@/lib/errors/refusal";
import { validate } from "@/lib/errors/validate";
import { inFormWords } from "./field-problem";

const form = z.object({
  people: z.array(z.email("must be an email address")).optional(),
  password: z.string().min(8, "must have 8 characters").optional(),
  link_label: z.string().max(2, "Too long").optional(),
});

function refusalOf(body: object): string {
  try {
    return JSON.stringify(validate(form, body, "the request's body"));
  } catch (error) {
    return inFormWords(messageOf(error), body);
  }
}

test.each([
  [{ people: ["name@example.com", "nobody"] }, "“nobody” must be an email address."],
  [{ password: "secret" }, "The password must have 8 characters."],
  [{ link_label: "long" }, "The link label: Too long."],
])("a form is told what is wrong with %j", (body, words) => expect(refusalOf(body)).toBe(words));

test("any other refusal keeps its words", () => {
  expect(inFormWords("Only an admin can do this.", {})).toBe("Only an admin can do this.");
});
