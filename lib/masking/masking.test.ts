import { createHash, generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { parseJson } from "../json/parse";
import { stringifyJson } from "../json/stringify";
import { REMOVED, type Rule } from "./finding";
import { maskJson } from "./json";
import { maskPiece, type StreamState } from "./pieces";
import { CREDENTIALS, maskText } from "./text";

const seeded = (length: number) => createHash("shake256", { outputLength: length }).update("seed").digest();
const HEX = seeded(32).toString("hex");
const BODY = "Q7mZp2Lx9VbT4kRw8NcY3hJd6FsG1aUe5XoK";
const PEM = String(
  generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" }),
).trim();
const base64url = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");

const KEYS = [
  ..."sk- sk-proj- sk-ant-api03- gsk_ hf_ xai- ghp_ github_pat_ glpat- npm_ sk_live_ AIza ya29. xoxb-1-"
    .split(" ")
    .map((prefix) => prefix + BODY),
  ...["rgi_", "rgp_", "rgl_", "rga_", "lsv2_pt_", "sk-or-v1-"].map((prefix) => prefix + HEX.slice(0, 48)),
  `AKIA${BODY.slice(0, 16).toUpperCase()}`,
  `${base64url({ alg: "HS256" })}.${base64url({ sub: "1" })}.${BODY}`,
  PEM,
];

/** The secret stands between « and ». */
const NAMED = [
  `{"hf_token": "«SECRETone»", "n": 1}`,
  `{'azure_ad_token': '«SECRETone»', 'model': 'm'}`,
  String.raw`{\"x-amz-security-token\":\"«FwoG/ZXIv+YXdz==»\"}`,
  `{"token":"«a1b2c3d4e5»"}`,
  `{"password": "«correct horse battery»"}`,
  `Client(api_key="«abc-def-ghi»", timeout=3)`,
  `password: str = "«hunter2»"`,
  `os.environ["SERVICE_TOKEN"] = "«abc123def»"`,
  `extra_headers={'X-Gateway': '«gw81hd72ks»', 'anthropic-beta': 'tools-2024-04-04'}`,
  `Ocp-Apim-Subscription-Key: «${HEX.slice(0, 32)}»\r\nAccept: */*`,
  "Authorization: Basic «dXNlcjpwYXNz»\n",
  `curl -H "Authorization: Bearer «abcdefgh»" https://example.com`,
  "it sent Bearer «a8f5f167f44f4964» and failed",
  "Cookie: «sid=31d4d96e407aad42; lang=en»\nHost: a",
  "https://example.com/v1?a=1&api_key=«abc123xyz»&b=2",
  `https://example.com/blob?sv=2024&sig=«${BODY}%3D»`,
  "postgresql://app:«p@ss#word»@db:5432/app",
  "redis://:«swordfish»@cache",
  `https://x-access-token:«${BODY}»@example.com/a.git`,
  `https://«${HEX.slice(0, 40)}»@example.com/a.git`,
  "Server=db;User Id=sa;Password=«swordfish»;Encrypt=true",
  `AccountName=a;AccountKey=«${BODY}+/==»;Suffix=b`,
  "host=db password=«swordfish» dbname=app",
  "export DB_PASSWORD=«mysecretpassword»\nls",
  String.raw`A=1\nCLIENT_SECRET=«abc~def.ghi»\nB=2`,
  `aws_secret_access_key = «${BODY}/abc»`,
  "db:\n  password: «swordfish»\n  port: 5432",
  "deploy --token «a1b2c3d4e5» --force",
  "deploy --api-key=«SECRETone» --force",
  `['deploy', '--password', '«hunter2»']`,
  "curl -s -u admin:«hunter2» https://example.com",
  "mysql -u root -p«hunter2» app",
  "https://example.com/?token=«plantedword»&x=1",
  "postgres://app:«ab/cd+1»@db/app",
  `MAPS_KEY=«${BODY}»`,
  "headers=[(b'authorization', b'Basic «dXNlcjpwYXNz»')]",
  `[{"name":"x-api-key","value":"«abc123def»"}]`,
  "My password is «hunter2!», thanks.",
  `Incorrect API key provided: «${HEX.slice(0, 32)}».`,
  "**Password:** «hunter22»",
  "<password>«hunter2»</password>",
  `https://hooks.slack.com/services/«T0000/B0000/${BODY}»`,
  "DRIVER={SQL Server};UID=sa;PWD={«p;ss w0rd»};Encrypt=yes",
  `<a href="/v1?a=1&amp;key=«${BODY}»">`,
  String.raw`/v1?a=1\u0026key=«${BODY}»\u0026b=2`,
  `/login?next=%2Fv1%3Ftoken%3D«${BODY}»%26b%3D2`,
  "curl https://example.com \\\n  -u admin:«hunter2» \\\n  -d a",
  "train.py --hub_token «a1b2c3d4e5» --epochs 3",
  "tool -password «hunter2» -v",
  `aws configure set aws_secret_access_key «${BODY}»`,
  `machine example.com login app password «${BODY}»\n`,
  `ENV API_TOKEN «${BODY}»\n`,
  "- name: DB_PASSWORD\n  value: «hunter22»\n",
  `{\n  "name": "x-api-key",\n  "value": "«abc123def»"\n}`,
  `<add key="ApiKey" value="«abc123def»" />`,
  `password: >-\n  «${BODY}»\n`,
  `{"api_key":\n  "«abc123def»"}`,
  `{"api_keys": ["«abc123def»"]}`,
  `api_key              = "«abc123def»"`,
  `Headers([('x-api-key', '«${BODY}»')])`,
  `[(b'authorization', b'Token «${BODY}»')]`,
  `define("DB_PASSWORD", "«${BODY}»");`,
  "requests.get(url, auth=('app', '«hunter2»'))",
  "CREATE USER app WITH PASSWORD '«swordfish»';",
  "CREATE USER app IDENTIFIED BY '«swordfish»';",
  `{"SecretString": "«abc123def»"}`,
  `client-key-data: «${BODY}»\n`,
  `{"password": "«[k2Lx9VbT»"}`,
  "password: «Xy9(k2Lx9VbT4»\n",
  "DB_PASSWORD=«ab1;k2Lx9VbT4»\n",
  "DATABASE_PASS=«hunter22»\n",
  `RABBITMQ_DEFAULT_PASS=«${BODY}»\n`,
  `secret_access_key: «/${BODY}»\n`,
  `| API key | «${BODY}» |`,
  `**Password:** \`«${BODY}»\``,
  `the bot 1234567890:«AA${BODY.slice(0, 33)}» replied`,
];

const INNOCENT = [
  `{"token": "ETH", "max_tokens": 4096, "input_tokens": "123456789", "eos_token": "<|endoftext|>"}`,
  `{"token": "HTTPResponse2", "logprob": -0.1}`,
  `{"token": "0x${HEX.slice(0, 40)}", "next_page_token": "${BODY}", "key": "${BODY}", "signature": "${BODY}"}`,
  `{"password": {"type": "string", "description": "The password"}, "required": ["password", "username1"]}`,
  `{"password": "Enter your password", "authorization": "approved", "cookie": "chocolate chip", "secret": "it is a cake"}`,
  `{"api_key": "OPENAI_API_KEY", "secret": "\${SECRET}", "auth_token": "<your token>", "registry-auth-token": "^5.0.2"}`,
  `{"id": "123e4567-e89b-12d3-a456-426614174000", "sha256": "${HEX}", "commit": "${HEX.slice(0, 40)}"}`,
  "const token = await getToken(); let apiKey: string; secret = process.env.SECRET_2;",
  "connect(password=password, api_key=self.api_key, token=tokens[0], secret=load_secret())",
  `print("Password: " + masked + "!"); type = hidden ? "password" : "textarea"`,
  "interface A {\n  privateKey: Uint8Array;\n  password: string\n}",
  "Use Bearer authentication. Authorization: Bearer $TOKEN, or the --token option, or --password PASSWORD.",
  `The password is incorrect. The token is base64-encoded. A Basic subscription. STORAGE_KEY = "app.settings.v2"`,
  `Pass the --password options on: args += ["--password", password]`,
  `RENDER_PASS="shadows" {"first_pass": "draft-2", "boarding_pass": "LH401-23C"}`,
  "PWD=/workspace/app docker run -u 1000:1000 -p 8080:80 app; mkdir -p build2",
  "https://example.com:8080/a@b git@example.com:a/b.git ssh://git@example.com postgres://user:${PASSWORD}@db",
  "risk-assessment-for-the-year-2026 sk-learn-is-a-library-for-python hf_hub_download_with_retries npm_config_registry",
  `if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parseThePrivateKeyFromPem(pem);`,
  PEM.replaceAll("PRIVATE", "PUBLIC"),
  "Opens the library identified by 'name'.",
  `f"UID={user};PWD={db_pass};" and os.getenv("API_KEY", "development") or row.get("password", "utf8Encoded")`,
  `The token ${BODY} rose. The password requirements changed. secret 2026-10-05T09:12:40Z rotated`,
  "secret = toBase64(x1)\nfind . -name token -newer file2024.txt\nif auth('admin', 'posts'):",
];

function stream(pieces: string[]) {
  const states: (StreamState | undefined)[] = [undefined];
  const texts = pieces.map((piece) => {
    const { text, state } = maskPiece(piece, states.at(-1));
    states.push(JSON.parse(JSON.stringify(state)));
    return text;
  });
  return { text: texts.join(""), texts, stored: JSON.stringify(states) };
}

const split = (text: string, size: number) => text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];

describe("text", () => {
  test.each(KEYS)("a key is known by its shape: %#", (key) => {
    for (const [before, after] of [
      ["", ""],
      ["Use ", ". Then"],
      ["a\\n", "\\n"],
      ["q%3D", "&b"],
      ["鍵は", "です"],
    ])
      expect(maskText(before + key + after)).toBe(before + REMOVED + after);
  });

  test.each(NAMED)("a value is known by its name or place: %s", (marked) => {
    const masked = marked.replace(/«.*»/, REMOVED);
    expect(maskText(marked.replace(/[«»]/g, ""))).toBe(masked);
    expect(maskText(masked)).toBe(masked);
  });

  test.each(INNOCENT)("what is no credential stays: %s", (text) => {
    expect(maskText(text)).toBe(text);
    if (text.startsWith("{")) expect(maskJson(JSON.parse(text))).toEqual(JSON.parse(text));
  });

  test("a private key is found with line numbers, escaped, and cut short", () => {
    const lines = PEM.split("\n");
    expect(maskText(lines.map((line, index) => `  ${index}\t${line}`).join("\n"))).toBe(`  0\t${REMOVED}`);
    expect(maskText(JSON.stringify([PEM]))).toBe(`["${REMOVED}"]`);
    expect(maskText(`${lines.slice(0, 3).join("\n")}\nand so on`)).toBe(`${REMOVED}\nand so on`);
  });

  test("a key is found wherever it stands in a long text", () => {
    for (let length = 16_360; length < 16_400; length++)
      expect(maskText(`${" ".repeat(length)}github_pat_${BODY}`).trim()).toBe(REMOVED);
  });

  test("a key that was clipped is masked", () => {
    expect(maskText(`Use gsk_${BODY.slice(0, 12)}…`)).toBe(`Use ${REMOVED}…`);
  });

  test.each(["base64", "base64url"] as const)("an image in %s stays, even where it spells a key", (encoding) => {
    const half = seeded(600_000).toString(encoding);
    const image = `${half}${encoding === "base64" ? "/AIza" : "-sk-"}${BODY}${half}`;
    expect(maskText(image) === image).toBe(true);
  });

  test("masking twice is masking once, whatever stands side by side", () => {
    const parts = [...KEYS, ...NAMED, ...INNOCENT].flatMap((text) => text.replace(/[«»]/g, "").split(/(?<=[ =:"])/));
    const random = seeded(40_000);
    for (let at = 0; at < random.length; at += 16) {
      const text = Array.from({ length: 8 }, (_, index) => parts[random.readUInt16BE(at + 2 * index) % parts.length]);
      const masked = maskText(text.join(""));
      expect(maskText(masked), text.join("")).toBe(masked);
    }
  });

  test("other rules can be added", () => {
    const digits: Rule = (text) =>
      [...text.matchAll(/\d{9}/g)].map(({ index }) => ({ start: index, end: index + 9, mark: "[id]" }));
    expect(maskJson([`123456789 and gsk_${BODY}`], [...CREDENTIALS, digits])).toEqual([`[id] and ${REMOVED}`]);
  });
});

describe("JSON", () => {
  test("members are masked by name at any depth, and the given value is not changed", () => {
    const valueWith = (secret: string) => ({
      tools: [{ type: "mcp", authorization: secret }],
      extra_headers: { "X-Gateway": secret, "anthropic-beta": "tools-2024-04-04" },
      "http.request.header.x-api-key": [secret],
      env: [{ name: "DB_PASSWORD", value: secret }],
      headers: [["Authorization", secret]],
      argv: ["deploy", "--token", secret, "--force"],
      azureAdToken: secret,
      attributes: { "ai.request.headers.X-Gateway": secret, "ai.request.headers.user-agent": "ai/6.0.1" },
    });
    const given = valueWith("SECRET1one");
    expect(maskJson(given)).toEqual(valueWith(REMOVED));
    expect(given).toEqual(valueWith("SECRET1one"));
  });

  test("keys are masked too, and nothing else is lost", () => {
    const value = parseJson(`{"gsk_${BODY}":1.0,"hf_${BODY}":2,"__proto__":3}`);
    expect(stringifyJson(maskJson(value))).toBe(`{"${REMOVED} 1":1.0,"${REMOVED} 2":2,"__proto__":3}`);
  });

  test("a value with nothing to mask is not copied", () => {
    const value = { messages: [{ content: "Hello there" }], score: NaN };
    expect(maskJson(value)).toBe(value);
  });
});

describe("pieces", () => {
  test.each(KEYS)("of a key that is split anywhere, no more than its first characters pass: %#", (key) => {
    for (const size of [1, 2, 3, 7, 20]) {
      const { text, stored } = stream(split(`The key is ${key} and that is all.`, size));
      expect(text).toMatch(/^The key is [^]*\[credential removed\].* and that is all\.$/);
      const secret = key === PEM ? PEM.slice(34, -26) : key.slice(-12);
      for (const stretch of split(secret, 6).filter(({ length }) => length === 6))
        expect(text + stored).not.toContain(stretch);
    }
  });

  test.each([`"api_key": "«»", and`, "Bearer «» and", "postgres://app:«»@db and", "<password>«»</password>"])(
    "a named value too: %s",
    (marked) => {
      const { text } = stream(split(marked.replace("«»", BODY), 3));
      expect(text.replace(/(Q\w{0,8})?\[credential removed\]/, "«»")).toBe(marked);
    },
  );

  test("other text is passed on piece for piece", () => {
    const pieces = split("Ask the task-runner for a token: hf_hub_download(repo) at https://example.com:8080/a", 3);
    expect(stream(pieces).texts).toEqual(pieces);
  });
});
