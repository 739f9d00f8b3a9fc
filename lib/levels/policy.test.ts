import { expect, test } from "vitest";
import { liveLevel, parsePolicy } from "./policy";

const VIEWER = "version: 1\ndestinations:\n  wall:\n    kind: live\n    receives: usage\n";

const sendingTo = (kind, endpoint) =>
  JSON.stringify({
    version: 1,
    hosts: ["DB.example.com", ".example.org"],
    destinations: { out: { kind, receives: "names", endpoint } },
  });

test("Windows line ends and a byte order mark change nothing", () => {
  expect(liveLevel(parsePolicy(VIEWER))).toBe("usage");
  expect(parsePolicy(VIEWER.replaceAll("\n", "\r"))).toEqual(parsePolicy(VIEWER));
  expect(parsePolicy(`\ufeff${VIEWER.replaceAll("\n", "\r\n")}`)).toEqual(parsePolicy(VIEWER));
});

test.each([
  [VIEWER.replace("receives", "recieves"), 'destinations.wall has an unknown key "recieves". Did you mean "receives"?'],
  [VIEWER.replace("usage", "Bodys"), 'destinations.wall.receives is "Bodys". Did you mean "bodies"?'],
  [VIEWER.replace("usage", "everything"), "Use one of names, usage, bodies."],
  [VIEWER.replace("    kind", "\tkind"), "at line 4"],
  [VIEWER.replace("live", "!python/object live"), "not plain YAML"],
  [`${VIEWER}---\n${VIEWER}`, "not plain YAML"],
  ["version: 1.0", "version is 1.0"],
  ['version: "1"', 'version is "1"'],
  ["version: 1\nhosts: [.com]", 'hosts holds ".com"'],
  ["version: 1\nhosts: example.com", "must be a list"],
  ["version: 1\nlibraries: {a_b: {versions: '>1'}, A.-b: {versions: '>1'}}", 'is the same library as "a_b"'],
  ["version: 1\nlibraries: {a: {versions: '2.0'}}", "libraries.a.versions"],
  ["version: 1\nlibraries: {a: {versions: ' '}}", "libraries.a.versions"],
  ["version: 1\nlibraries: {a: {versions: '>1', telemetry: [b]}}", "libraries.a.telemetry[0]"],
])("%j is refused with %j", (text, message) => {
  expect(() => parsePolicy(text)).toThrow(message);
});

test.each(["~=2.1", "==1.*", ">= 2.0, <3", "!=1.0rc1"])("%s is a version specifier", (versions) => {
  expect(parsePolicy(`version: 1\nlibraries: {a: {versions: "${versions}"}}`).libraries[0].versions).toBe(versions);
});

test.each([
  ["otlp", "https://a.b.example.org:4318/v1/traces"],
  ["otlp", "http://db.EXAMPLE.com."],
  ["mlflow", "postgresql+psycopg2://db.example.com/runs?sslmode=verify-full&connect_timeout=5"],
  ["mlflow", "mssql+pyodbc://db.example.com:1433/runs"],
  ["mlflow", "sqlite:////srv/mlflow.db"],
])("%s may send to %s", (kind, endpoint) => {
  expect(parsePolicy(sendingTo(kind, endpoint)).destinations[0].endpoint).toBe(endpoint);
});

test.each([
  ["otlp", null, "is missing"],
  ["otlp", "https://example.org", "not in hosts"],
  ["otlp", "https://badexample.org", "not in hosts"],
  ["otlp", "https://me@db.example.com", "has a user"],
  ["otlp", "https://db.example.com:", "port"],
  ["otlp", "https://db.example.com:0", "port"],
  ["otlp", "https://db.example.com/a/../b", "path"],
  ["otlp", "https://db.example.com/%61", "path"],
  ["otlp", "https://db.example.com/a#b", "#"],
  ["otlp", "https://db.example.com/?a=1", "query"],
  ["otlp", "mysql://db.example.com/runs", "must begin with"],
  ["mlflow", "mysql://db.example.com/runs?charset=a&charset=b", "each once"],
  ["mlflow", "mssql://db.example.com/runs", "port and a database"],
  ["mlflow", "sqlite:///mlflow.db", "absolute path"],
])("%s may not send to %s", (kind, endpoint, reason) => {
  expect(() => parsePolicy(sendingTo(kind, endpoint))).toThrow(reason);
});
