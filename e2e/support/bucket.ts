import { spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { AwsClient } from "aws4fetch";
import getPort from "get-port";
import { scratchDir } from "./command";
import { until } from "./wait";

/** The path of SeaweedFS's `weed`. Without it, the tests that need a bucket are skipped. */
export const WEED = process.env.RUNGLASS_TEST_WEED;

const KEYS = { accessKeyId: "runglass-test", secretAccessKey: randomBytes(16).toString("hex") };

/** A SeaweedFS of the test's own, on loopback. */
export class Bucket {
  process: ChildProcess | undefined;
  private readonly client = new AwsClient({ ...KEYS, service: "s3", region: "us-east-1", retries: 0 });

  private constructor(
    private readonly dir: string,
    private readonly ports: Map<string, number>,
  ) {}

  static async start() {
    const ports = new Map<string, number>();
    for (const server of ["master", "volume", "filer", "s3"])
      for (const flag of [`${server}.port`, `${server}.port.grpc`])
        ports.set(flag, await getPort({ host: "127.0.0.1" }));
    const bucket = new Bucket(scratchDir(), ports);
    const credentials = [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }];
    const identities = [{ name: "test", credentials, actions: ["Admin", "Read", "Write", "List"] }];
    writeFileSync(path.join(bucket.dir, "s3.json"), JSON.stringify({ identities }));
    await bucket.serve();
    return bucket;
  }

  get url() {
    return `http://127.0.0.1:${this.ports.get("s3.port")}/runglass`;
  }

  /** The settings of a site that keeps its objects in one folder of the bucket. */
  env(folder: string) {
    return {
      RUNGLASS_S3_URL: `${this.url}/${folder}`,
      RUNGLASS_S3_ACCESS_KEY_ID: KEYS.accessKeyId,
      RUNGLASS_S3_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
    };
  }

  async serve() {
    const flags = [
      "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none",
      "-master.volumeSizeLimitMB=64 -volume.max=40 -volume.minFreeSpace=0 -filer.localSocket=filer.sock",
      "-s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock",
    ].flatMap((line) => line.split(" "));
    const ports = Array.from(this.ports, ([flag, port]) => `-${flag}=${port}`);
    const env = { HOME: this.dir } as unknown as NodeJS.ProcessEnv;
    const weed = spawn(WEED as string, ["server", ...flags, ...ports], { cwd: this.dir, stdio: "ignore", env });
    this.process = weed;
    const takesWrites = async () => {
      if (weed.exitCode !== null) throw new Error(`SeaweedFS exited with ${weed.exitCode}.`);
      await this.fetch("", { method: "PUT" }).catch(() => null);
      // Large and at once, as a site sends them: SeaweedFS takes a first small object before its volumes are ready.
      const put = (name: string) => this.fetch(`/ready-${name}`, { method: "PUT", body: largeText(200_000) });
      return Promise.all(["a", "b", "c", "d"].map(put)).then(
        (replies) => replies.every(({ ok }) => ok),
        () => false,
      );
    };
    await until(takesWrites, "the bucket to be ready");
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.dir, { recursive: true, force: true });
  }

  fetch(path: string, init?: RequestInit) {
    return this.client.fetch(this.url + path, init);
  }

  async keys(folder: string) {
    const response = await this.fetch(`?list-type=2&prefix=${folder}/`);
    if (!response.ok) throw new Error(`The listing was answered with ${response.status}.`);
    return Array.from((await response.text()).matchAll(/<Key>(.*?[^/])<\/Key>/g), ([, key]) => key);
  }
}

/** Text that does not compress away, and that differs on each call. */
export function largeText(bytes: number) {
  return randomBytes(bytes / 2).toString("hex");
}
