import { listAt, policyFault, quoted } from "./policy-parts";

const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/i;
// Split by hand, since `URL` would tidy away the very spellings that the policy refuses.
const ENDPOINT = /^([a-z]+)(\+\w+)?:\/\/([^/?]*)([^?]*)(?:\?(.*))?$/i;
const WEB_SCHEMES = ["http", "https"];
const DATABASE_SCHEMES = ["postgresql", "mysql", "mssql", "sqlite"];
const QUERY_KEYS: Readonly<Record<string, readonly string[]>> = {
  postgresql: ["sslmode", "connect_timeout", "application_name"],
  mysql: ["charset", "connect_timeout"],
};

function isHostEntry(entry: string): boolean {
  const labels = entry.replace(/^\./, "").split(".");
  return labels.every((label) => LABEL.test(label)) && (labels.length > 1 || !entry.startsWith("."));
}

export function readHosts(value: unknown): string[] {
  return listAt(value, "hosts").map((entry) => {
    if (typeof entry === "string" && isHostEntry(entry)) return entry.toLowerCase();
    throw policyFault(
      "hosts",
      `holds ${quoted(entry)}. Write a host as otel.example.com, or a domain as .example.com.`,
    );
  });
}

function authorityFault(authority: string, hosts: readonly string[]): string | null {
  if (authority.includes("@")) return "has a user in it. Keep credentials out of the policy.";
  const [, name = "", port] = /^([^:]*)(?::(.*))?$/.exec(authority) ?? [];
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65535)) {
    return "has a port that is not from 1 to 65535.";
  }
  const host = name.toLowerCase().replace(/\.+$/, "");
  const covers = (entry: string): boolean =>
    entry.startsWith(".") ? host.endsWith(entry) && host !== entry : host === entry;
  return hosts.some(covers) ? null : `sends to "${host}", which is not in hosts. Add it there.`;
}

function pathFault(path: string): string | null {
  const isPlain = !/%|\/\//.test(path) && !path.split("/").some((segment) => segment === "." || segment === "..");
  return isPlain ? null : 'has "%", "//", "." or ".." in its path. Write the path plainly.';
}

function queryFault(query: string | undefined, allowed: readonly string[] = []): string | null {
  if (query === undefined) return null;
  if (allowed.length === 0) return "has a query. Remove it.";
  const keys = query.split("&").map((pair) => /^(\w+)=[\w.-]+$/.exec(pair)?.[1] ?? "");
  const isAllowed = keys.every((key) => allowed.includes(key)) && new Set(keys).size === keys.length;
  return isAllowed ? null : `may have only ${allowed.join(", ")} in its query, each once and with a simple value.`;
}

function endpointFault(endpoint: string, schemes: readonly string[], hosts: readonly string[]): string | null {
  if (/[^\x21-\x7e]|[\\#]/.test(endpoint)) return 'has a space, "\\", "#" or a character that is not printable ASCII.';

  const [, written = "", driver, authority = "", path = "", query] = ENDPOINT.exec(endpoint) ?? [];
  const scheme = written.toLowerCase();
  if (!schemes.includes(scheme) || (driver !== undefined && WEB_SCHEMES.includes(scheme))) {
    return `must begin with one of ${schemes.map((name) => `${name}://`).join(", ")}.`;
  }
  if (scheme === "sqlite") {
    if (authority !== "" || !/^\/\/./.test(path)) return "needs an absolute path, as in sqlite:////srv/mlflow.db.";
    return pathFault(path.slice(1)) ?? queryFault(query);
  }
  if (scheme === "mssql" && (!authority.includes(":") || path.length < 2)) return "needs a port and a database.";
  return authorityFault(authority, hosts) ?? pathFault(path) ?? queryFault(query, QUERY_KEYS[scheme]);
}

export function readEndpoint(value: unknown, kind: string, hosts: readonly string[], place: string): string | null {
  if (value === undefined || value === null) {
    if (kind === "live" || kind === "mlflow") return null;
    throw policyFault(place, `is missing. A destination of kind ${kind} needs an http or https address.`);
  }
  if (kind === "live") throw policyFault(place, "is set, but a live viewer has no endpoint. Remove it.");
  if (typeof value !== "string") throw policyFault(place, `is ${quoted(value)}, and must be an address.`);

  const fault = endpointFault(value, kind === "mlflow" ? [...WEB_SCHEMES, ...DATABASE_SCHEMES] : WEB_SCHEMES, hosts);
  if (fault !== null) throw policyFault(place, fault);
  return value;
}
