import { expect, test } from "vitest";
import { readSettings } from "./settings";

const read = (env: object) => readSettings(env as NodeJS.ProcessEnv);
const KEYS = { RUNGLASS_S3_ACCESS_KEY_ID: "id", RUNGLASS_S3_SECRET_ACCESS_KEY: "hunter2" };

test.each([
  [{ PORT: "80a" }, "PORT"],
  [{ DATABASE_URL: "mysql://db/runglass" }, "DATABASE_URL"],
  [{ DATABASE_URL: "postgresql://runglass:hunter2#1@db/runglass" }, "DATABASE_URL"],
  [{ RUNGLASS_URL: "runglass.example.com" }, "RUNGLASS_URL"],
  [{ RUNGLASS_URL: "https://example.com/runglass" }, "RUNGLASS_URL"],
  [{ RUNGLASS_SETTLE_SECONDS: "0" }, "RUNGLASS_SETTLE_SECONDS"],
  [{ RUNGLASS_TRUSTED_PROXIES: "10.0.0.5,caddy" }, "RUNGLASS_TRUSTED_PROXIES"],
  [{ RUNGLASS_TRUSTED_PROXIES: "0.0.0.0/0" }, "RUNGLASS_TRUSTED_PROXIES"],
  [{ RUNGLASS_LOG_LEVEL: "loud" }, "RUNGLASS_LOG_LEVEL"],
  [{ RUNGLASS_METRICS_TOKEN: "hunter2" }, "RUNGLASS_METRICS_TOKEN"],
  [KEYS, "RUNGLASS_S3_URL"],
  [{ ...KEYS, RUNGLASS_S3_URL: "s3://runglass" }, "RUNGLASS_S3_URL"],
  [{ RUNGLASS_S3_URL: "http://127.0.0.1:8333/runglass", AWS_ACCESS_KEY_ID: "id" }, "RUNGLASS_S3_ACCESS_KEY_ID"],
])("%o is refused by name, and no secret is quoted", (env, name) => {
  expect(() => read(env)).toThrow(new RegExp(`^${name} (?!.*hunter2)`));
});

test("empty and padded values, as a compose file gives them, read like clean ones", () => {
  expect(read({ DATABASE_URL: "", RUNGLASS_S3_URL: " ", PORT: " 8080\r" })).toEqual(read({ PORT: "8080" }));
});

test("a socket's address and a bucket's last slash are understood", () => {
  const DATABASE_URL = "postgresql://runglass@/runglass?host=/run/postgresql";
  expect(read({ ...KEYS, DATABASE_URL, RUNGLASS_S3_URL: "http://127.0.0.1:8333/runglass/" })).toMatchObject({
    postgresUrl: DATABASE_URL,
    bucket: { url: "http://127.0.0.1:8333/runglass" },
  });
});
