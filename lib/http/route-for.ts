import { ReadableStream } from "node:stream/web";
import type * as z from "zod";
import { MIB } from "../errors/limits";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import { tryParseJson } from "../json/parse";
import { stringifyJson } from "../json/stringify";
import { inOnePiece, shareThread } from "../site/share-thread";
import { SMALL_BYTES, throughSpool } from "../site/spool";
import { readText, releaseBody } from "./body";
import { NO_STORE, problemResponse, UNCOMPRESSED } from "./problem";
import { queryOf } from "./query";

type Schema = z.ZodType | undefined;
type QuerySchema = z.ZodObject | undefined;
type Parsed<Given extends Schema> = Given extends z.ZodType ? z.output<Given> : undefined;

export interface Contract<
  Params extends Schema = Schema,
  Query extends QuerySchema = QuerySchema,
  Body extends Schema = Schema,
> {
  /** One line for the OpenAPI document. */
  summary?: string;
  params?: Params;
  query?: Query;
  /** A small JSON body. A route that takes anything else reads it with `readBody`. */
  body?: Body;
  /** Checked in production too, and it strips every key that it does not name. */
  response?: z.ZodType;
  /** The media types of a reply that is a stream or a file. */
  produces?: readonly string[];
  status?: number;
  /** A share link may call it too, for the run that `project` and `id` name. No other route takes a link. */
  openToLinks?: true;
  /** The same for a link that gives only what was said. */
  openToConversationLinks?: true;
}

/** Who may call a route. A `user` or an `admin` has a cookie or a personal token, and a `key` is an ingest key. */
export type CallerKind = "anyone" | "user" | "admin" | "key" | "link" | "conversation";

/** A route's contract with all who may call it: the kind that its wrapper identifies, and perhaps links. */
export type FullContract = Contract & { callers: readonly CallerKind[] };

interface Input<Params extends Schema, Query extends Schema, Body extends Schema> {
  request: Request;
  params: Parsed<Params>;
  query: Parsed<Query>;
  body: Parsed<Body>;
}

export type Handler = ((request: Request, context: { params: Promise<unknown> }) => Promise<Response>) & {
  contract: FullContract;
};

// A reply this short reaches its reader in one round trip, compressed or not.
const SHORT_REPLY = 4096;

export function jsonResponse(value: unknown, status = 200): Response {
  const text = stringifyJson(value);
  const body = text.length <= SMALL_BYTES ? text : (ReadableStream.from(throughSpool(Buffer.from(text))) as BodyInit);
  const caching = text.length <= SHORT_REPLY ? UNCOMPRESSED : NO_STORE;
  return new Response(body, { status, headers: { ...caching, "Content-Type": "application/json" } });
}

async function jsonBodyOf(request: Request): Promise<unknown> {
  const text = await readText(request, MIB);
  const body = text.trim() === "" ? {} : tryParseJson(text);
  if (body !== undefined) return body;
  throw new Refusal(400, "invalid_json", "The request's body is not JSON.");
}

async function responseOf(result: unknown, { response, status }: Contract): Promise<Response> {
  if (result instanceof Response) return result;
  if (result === undefined) return new Response(null, { status: 204, headers: NO_STORE });
  return jsonResponse(response === undefined ? result : await inOnePiece(() => response.parse(result)), status);
}

/** Makes a route wrapper for one kind of caller: it identifies them, validates both ways, and turns errors into problems. */
export function routeFor<Caller extends object>(
  kind: Exclude<CallerKind, "link" | "conversation">,
  identify: (request: Request, contract: FullContract, params: unknown) => Promise<Caller>,
) {
  return <Params extends Schema = undefined, Query extends QuerySchema = undefined, Body extends Schema = undefined>(
    contract: Contract<Params, Query, Body>,
    handle: (input: Caller & Input<Params, Query, Body>) => Promise<unknown>,
  ): Handler => {
    const callers: CallerKind[] = [kind];
    if (contract.openToLinks) callers.push("link");
    if (contract.openToConversationLinks) callers.push("conversation");
    const full: FullContract = { ...contract, callers };
    const handler = async (request: Request, context: { params: Promise<unknown> }): Promise<Response> => {
      try {
        const params = await context.params;
        const caller = await identify(request, full, params);
        const input = {
          request,
          params: contract.params && validate(contract.params, params, "the address"),
          query: queryOf(request, contract.query),
          body: contract.body && validate(contract.body, await jsonBodyOf(request), "the request's body"),
        } as Input<Params, Query, Body>;
        const result = await handle({ ...caller, ...input });
        // A result that took long to make may take as long to check and encode.
        if (request.method === "GET") await shareThread();
        return await responseOf(result, contract);
      } catch (error) {
        return problemResponse(error);
      } finally {
        releaseBody(request);
      }
    };
    return Object.assign(handler, { contract: full });
  };
}
