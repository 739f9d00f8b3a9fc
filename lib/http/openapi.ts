// The OpenAPI document, from the contracts that the routes themselves enforce.
import { STATUS_CODES } from "node:http";
import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import type { CallerKind, Contract, Handler } from "./route-for";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A route's file by its path under app/, such as `/api/runs/route.ts`, and what it exports. */
export type RouteFiles = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

const problem = z.object({
  status: z.number(),
  title: z.string(),
  code: z.string().describe("Stable, for programs."),
  detail: z.string().describe("The cause and the remedy, for people."),
});

const SECURITY_SCHEMES = {
  token: { type: "http", scheme: "bearer", description: "A personal token. A sign-in cookie does the same." },
  share: { type: "apiKey", in: "query", name: "share", description: "A share link's token, for reads of its run." },
  conversation: { type: "apiKey", in: "query", name: "share", description: "A conversation link's token." },
  ingest: { type: "http", scheme: "bearer", description: "A project's ingest key." },
};

const SECURITY: Record<CallerKind, object[]> = {
  anyone: [],
  user: [{ token: [] }],
  admin: [{ token: ["admin"] }],
  key: [{ ingest: [] }],
  link: [{ share: [] }],
  conversation: [{ conversation: [] }],
};

function schemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return rest;
}

function parametersOf(schema: z.ZodType | undefined, place: "path" | "query"): object[] {
  const { properties = {}, required = [] } = schema === undefined ? {} : schemaOf(schema, "input");
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...rest } = property as JsonSchema;
    // The rest of a path is a list to Next, and one string to a caller.
    const isRest = place === "path" && rest.type === "array";
    return {
      name,
      in: place,
      required: place === "path" || required.includes(name),
      description,
      schema: isRest ? { type: "string" } : rest,
    };
  });
}

function successOf({ response, produces, status }: Contract): object {
  const types =
    produces?.map((type) => [type, {}]) ??
    (response && [["application/json", { schema: schemaOf(response, "output") }]]);
  if (types === undefined) return { "2XX": { description: "Success" } };
  return { [status ?? 200]: { description: STATUS_CODES[status ?? 200], content: Object.fromEntries(types) } };
}

function operationOf({ contract }: Handler, method: string, path: string): object {
  const words = path
    .replace(/^\/api/, "")
    .replaceAll("{", "by/")
    .split(/[^a-zA-Z]+/);
  return {
    operationId: method.toLowerCase() + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(""),
    summary: contract.summary,
    security: contract.callers.flatMap((caller) => SECURITY[caller]),
    parameters: [...parametersOf(contract.params, "path"), ...parametersOf(contract.query, "query")],
    requestBody: contract.body && {
      required: true,
      content: { "application/json": { schema: schemaOf(contract.body, "input") } },
    },
    responses: { ...successOf(contract), default: { $ref: "#/components/responses/Problem" } },
  };
}

function isHandler(exported: unknown): exported is Handler {
  return typeof exported === "function" && "contract" in exported;
}

/** Routes that speak someone else's protocol have no contract, and are left out. */
export function openApiDocument(files: RouteFiles, url: string): object {
  const paths = Object.entries(files).flatMap(([file, exported]) => {
    const path = file.replace(/\/route\.ts$/, "").replace(/\[(?:\.\.\.)?(\w+)\]/g, "{$1}");
    const operations = METHODS.flatMap((method) => {
      const handler = exported[method];
      return isHandler(handler) ? [[method.toLowerCase(), operationOf(handler, method, path)]] : [];
    });
    return operations.length === 0 ? [] : [[path, Object.fromEntries(operations)]];
  });
  const content = { "application/problem+json": { schema: schemaOf(problem.loose(), "output") } };
  return {
    openapi: "3.1.0",
    info: { title: "Runglass", version: manifest.version, description: manifest.description },
    servers: [{ url }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: SECURITY_SCHEMES,
      responses: { Problem: { description: "A refusal or a fault", content } },
    },
  };
}
