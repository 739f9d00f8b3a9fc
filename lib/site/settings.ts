import { isIPv6 } from "node:net";
import path from "node:path";
import * as z from "zod";
import { Refusal } from "../errors/refusal";
import { singleton } from "./singleton";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;

export interface BucketSettings {
  /** The bucket's address, and perhaps a folder in it, with no slash at its end. */
  url: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

export interface Settings {
  dataDir: string;
  /** Null means SQLite in the data folder. */
  postgresUrl: string | null;
  host: string;
  port: number;
  /** Null means no gRPC. */
  grpcPort: number | null;
  /** The public origin, with no slash at its end. */
  url: string;
  /** Addresses and ranges whose `X-Forwarded-For` is believed. */
  trustedProxies: string[];
  /** The private hosts, addresses and ranges that alerts may reach. */
  alertHosts: string[];
  settleMs: number;
  stallMs: number;
  bucket: BucketSettings | null;
  metricsToken: string | null;
  logLevel: (typeof LOG_LEVELS)[number];
}

const seconds = z.coerce.number("must be a number of seconds").positive("must be above 0");
const PORT_RULE = "must be a whole number from 1 to 65535";
const port = z.coerce.number(PORT_RULE).int(PORT_RULE).min(1, PORT_RULE).max(65535, PORT_RULE);

const PROXIES_RULE = "must be none, or addresses and ranges with commas between them, such as 10.0.0.5,172.16.0.0/12";
const addressOrRange = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]).refine((range) => !range.endsWith("/0"));

const ALERT_HOSTS_RULE =
  "must be host names, addresses and ranges with commas between them, such as chat.internal,10.0.0.5:8080,172.16.0.0/12";
const alertHost = z.union([addressOrRange, z.string().regex(/^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/)]);

const environment = z.object({
  RUNGLASS_DATA: z.string().default(".runglass"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, { abort: true, error: "must begin with postgresql://, or be unset for SQLite" })
    .refine(
      (url) => URL.canParse(url.replace("@/", "@localhost/")),
      "must be a valid address: write a password's #, / and ? as %23, %2F and %3F",
    )
    .optional(),
  PORT: port.default(3000),
  RUNGLASS_GRPC_PORT: port.optional(),
  RUNGLASS_HOST: z.string().default("127.0.0.1"),
  RUNGLASS_URL: z
    .url({ protocol: /^https?$/, abort: true, error: "must be an address such as https://runglass.example.com" })
    .refine((url) => new URL(url).pathname === "/", "cannot have a path: give Runglass a host name of its own")
    .optional(),
  RUNGLASS_TRUSTED_PROXIES: z
    .string()
    .transform((text) => (text === "none" ? [] : text.split(/[\s,]+/).filter(Boolean)))
    .refine((proxies) => proxies.every((proxy) => addressOrRange.safeParse(proxy).success), PROXIES_RULE)
    .default(["127.0.0.0/8", "::1"]),
  RUNGLASS_ALERT_HOSTS: z
    .string()
    .transform((text) =>
      text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .refine((hosts) => hosts.every((host) => alertHost.safeParse(host).success), ALERT_HOSTS_RULE)
    .default([]),
  RUNGLASS_SETTLE_SECONDS: seconds.default(30),
  RUNGLASS_STALL_SECONDS: seconds.default(600),
  RUNGLASS_METRICS_TOKEN: z
    .string()
    .regex(/^\S{16,}$/, "must have at least 16 characters, and no spaces")
    .optional(),
  RUNGLASS_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}`).default("info"),
});

const BUCKET_RULE = "must be the bucket's address, such as https://s3.example.com/runglass, with no query or password";
const bucketCredential = z.string("must be set to use a bucket");

const bucketEnvironment = z.object({
  RUNGLASS_S3_URL: z
    .url({ protocol: /^https?$/, abort: true, error: BUCKET_RULE })
    .refine((url) => !/[?#@]/.test(url), BUCKET_RULE),
  RUNGLASS_S3_REGION: z.string().default("us-east-1"),
  RUNGLASS_S3_ACCESS_KEY_ID: bucketCredential,
  RUNGLASS_S3_SECRET_ACCESS_KEY: bucketCredential,
});

/** Reads settings by a schema whose keys are their names. An empty variable counts as unset, as in a compose file. */
export function readEnvironment<Schema extends z.ZodType>(
  schema: Schema,
  env: NodeJS.ProcessEnv = process.env,
): z.output<Schema> {
  const given = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`);
  throw new Refusal(500, "bad_setting", [...new Set(faults)].join(" "));
}

function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "127.0.0.1";
  return isIPv6(host) ? `[${host}]` : host;
}

function readBucket(env: NodeJS.ProcessEnv): BucketSettings | null {
  if (!Object.keys(bucketEnvironment.shape).some((name) => env[name]?.trim())) return null;
  const given = readEnvironment(bucketEnvironment, env);
  return {
    url: given.RUNGLASS_S3_URL.replace(/\/+$/, ""),
    region: given.RUNGLASS_S3_REGION,
    accessKeyId: given.RUNGLASS_S3_ACCESS_KEY_ID,
    secretAccessKey: given.RUNGLASS_S3_SECRET_ACCESS_KEY,
  };
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const given = readEnvironment(environment, env);
  if (given.RUNGLASS_GRPC_PORT === given.PORT)
    throw new Refusal(500, "bad_setting", "RUNGLASS_GRPC_PORT must differ from PORT. The usual one is 4317.");
  return {
    dataDir: path.resolve(/* turbopackIgnore: true */ given.RUNGLASS_DATA),
    postgresUrl: given.DATABASE_URL ?? null,
    host: given.RUNGLASS_HOST,
    port: given.PORT,
    grpcPort: given.RUNGLASS_GRPC_PORT ?? null,
    url: new URL(given.RUNGLASS_URL ?? `http://${hostInUrl(given.RUNGLASS_HOST)}:${given.PORT}`).origin,
    trustedProxies: given.RUNGLASS_TRUSTED_PROXIES,
    alertHosts: given.RUNGLASS_ALERT_HOSTS,
    settleMs: given.RUNGLASS_SETTLE_SECONDS * 1000,
    stallMs: given.RUNGLASS_STALL_SECONDS * 1000,
    bucket: readBucket(env),
    metricsToken: given.RUNGLASS_METRICS_TOKEN ?? null,
    logLevel: given.RUNGLASS_LOG_LEVEL,
  };
}

export const settings = singleton("settings", () => readSettings(process.env));

export function runUrl(project: string, id: string): string {
  return `${settings().url}/p/${project}/runs/${id}`;
}
