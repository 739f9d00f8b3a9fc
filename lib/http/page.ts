// What every page starts with. A page checks access itself, because a layout is not run again for each of its pages.
import { notFound, redirect } from "next/navigation";
import { connection } from "next/server";
import type * as z from "zod";
import type { UserViewer } from "../access/viewer";
import { isRefusal } from "../errors/refusal";
import { signedInViewer } from "./caller";
import { takesSeveral } from "./query";

export type SearchParams = Record<string, string | string[] | undefined>;

export interface QueryProps {
  searchParams: Promise<SearchParams>;
}

/** The sign-in page, which comes back to `path` with the same query. */
export function signInPath(path: string, query: SearchParams): string {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one])),
  );
  const back = search.size === 0 ? path : `${path}?${search}`;
  return back === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ callbackUrl: back })}`;
}

/** The signed-in viewer, or else a redirect to the sign-in. */
export async function pageViewer(path: string, query: SearchParams = {}): Promise<UserViewer> {
  await connection();
  return (await signedInViewer()) ?? redirect(signInPath(path, query));
}

/** Shows the not-found page for what does not exist for this viewer. */
export async function orNotFound<Result>(reading: Promise<Result>): Promise<Result> {
  try {
    return await reading;
  } catch (error) {
    if (isRefusal(error) && (error.status === 404 || error.status === 403)) notFound();
    throw error;
  }
}

/** For anyone else, an admin's page does not exist. */
export async function pageAdmin(path: string, query: SearchParams = {}): Promise<UserViewer> {
  const viewer = await pageViewer(path, query);
  return viewer.admin ? viewer : notFound();
}

/** The first value of each of these names, where it is not empty. */
export function givenValues(query: SearchParams, names: readonly string[]): Record<string, string | undefined> {
  return Object.fromEntries(names.map((name) => [name, [query[name]].flat()[0]]).filter(([, value]) => value));
}

/** What a page's address gives for a schema's keys, with every value of those that take several. */
export function knownParamsOf(query: SearchParams, schema: z.ZodObject): SearchParams {
  const given = Object.entries(schema.shape).map(([name, field]) => {
    const values = [query[name] ?? []].flat().filter(Boolean);
    return [name, values.length > 1 && takesSeveral(field) ? values : values[0]];
  });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

/** The result, or the words of a refusal for the page to show. What does not exist for this viewer is not found. */
export async function orRefusal<Result extends object>(read: () => Promise<Result>): Promise<Result | string> {
  try {
    return await read();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return error.status === 404 ? notFound() : error.message;
  }
}
