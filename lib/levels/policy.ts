import { validRange } from "@renovatebot/pep440";
import { parseDocument } from "yaml";
import { messageOf } from "../errors/refusal";
import { LEVELS, type Level } from "./level";
import { readEndpoint, readHosts } from "./policy-endpoint";
import { listAt, mappingAt, oneOf, policyFault, quoted } from "./policy-parts";

const KINDS = ["logfire", "otlp", "mlflow", "live"] as const;

export interface Destination {
  name: string;
  kind: (typeof KINDS)[number];
  receives: Level;
  endpoint: string | null;
}

export interface Library {
  name: string;
  versions: string;
  /** The names of the destinations that it feeds. */
  telemetry: string[];
}

/** provrun's telemetry policy: where a run's telemetry may go, and at which level. */
export interface Policy {
  destinations: Destination[];
  libraries: Library[];
  hosts: string[];
}

function readYaml(text: string): unknown {
  // In YAML a lone CR ends a line too, but the parser does not know it.
  const document = parseDocument(text.replace(/\r\n?/g, "\n"), { version: "1.1", intAsBigInt: true });
  try {
    const [fault] = [...document.errors, ...document.warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
    if (fault !== undefined) throw fault;
    return document.toJS({ mapAsMap: true });
  } catch (error) {
    // The lines after the first quote the file.
    const reason = messageOf(error).replace(/:?\n[^]*/, "");
    throw policyFault("the file", `is not plain YAML or JSON: ${reason}.`);
  }
}

function readDestinations(value: unknown, hosts: readonly string[]): Destination[] {
  const destinations = [...mappingAt(value, "destinations")].map(([name, entry]) => {
    const place = `destinations.${name}`;
    const fields = mappingAt(entry, place, ["kind", "receives", "endpoint"]);
    const kind = oneOf(fields.get("kind"), KINDS, `${place}.kind`);
    const receives = oneOf(fields.get("receives"), LEVELS, `${place}.receives`);
    return { name, kind, receives, endpoint: readEndpoint(fields.get("endpoint"), kind, hosts, `${place}.endpoint`) };
  });
  const viewers = destinations.filter(({ kind }) => kind === "live").map(({ name }) => name);
  if (viewers.length > 1) throw policyFault("destinations", `has the live viewers ${viewers.join(" and ")}. Keep one.`);
  return destinations;
}

function readVersions(value: unknown, place: string): string {
  const clauses = typeof value === "string" ? value.split(",").filter((clause) => clause.trim() !== "") : [];
  if (clauses.length > 0 && clauses.every((clause) => validRange(clause.trim()))) return value as string;
  throw policyFault(place, `is ${quoted(value)}. Write a Python version specifier in quotes, such as ">=2.0,<3".`);
}

function readTelemetry(value: unknown, destinations: readonly Destination[], place: string): string[] {
  const viewer = destinations.find(({ kind }) => kind === "live")?.name;
  const names = destinations.map(({ name }) => name).filter((name) => name !== viewer);
  return listAt(value, place).map((name, index) => {
    if (name === viewer)
      throw policyFault(place, `names the live viewer "${viewer}", which no library feeds. Remove it.`);
    return oneOf(name, names, `${place}[${index}]`);
  });
}

function readLibraries(value: unknown, destinations: readonly Destination[]): Library[] {
  const spellings = new Map<string, string>();
  return [...mappingAt(value, "libraries")].map(([name, entry]) => {
    const place = `libraries.${name}`;
    const normal = name.toLowerCase().replace(/[-_.]+/g, "-");
    const earlier = spellings.get(normal);
    if (earlier !== undefined) throw policyFault(place, `is the same library as "${earlier}". Keep one.`);
    spellings.set(normal, name);

    const fields = mappingAt(entry, place, ["versions", "telemetry"]);
    const versions = readVersions(fields.get("versions"), `${place}.versions`);
    const telemetry = fields.has("telemetry") ? fields.get("telemetry") : [];
    return { name, versions, telemetry: readTelemetry(telemetry, destinations, `${place}.telemetry`) };
  });
}

/** Reads a policy in YAML or JSON. Any one fault refuses all of it, with a `Refusal` that names the place. */
export function parsePolicy(text: string): Policy {
  const document = readYaml(text);
  if (document === null) throw policyFault("the file", 'is empty. A policy begins with "version: 1".');

  const top = mappingAt(document, "the file", ["version", "libraries", "destinations", "hosts"]);
  if (top.get("version") !== 1n) throw policyFault("version", `is ${quoted(top.get("version"))}. Write "version: 1".`);
  const hosts = readHosts(top.get("hosts") ?? []);
  const destinations = readDestinations(top.get("destinations") ?? new Map(), hosts);
  return { destinations, libraries: readLibraries(top.get("libraries") ?? new Map(), destinations), hosts };
}

/** The level of the policy's live viewer, or null if it has none. */
export function liveLevel(policy: Policy): Level | null {
  return policy.destinations.find(({ kind }) => kind === "live")?.receives ?? null;
}
