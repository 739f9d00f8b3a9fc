import type { RunDetail } from "@/lib/reader/run-view";

export type Item = Record<string, unknown> & { type: string; n?: number };

export function runPath(id: string, project = "default") {
  return `/api/projects/${project}/runs/${id}`;
}

export function itemsIn(ndjson: string): Item[] {
  return ndjson.split("\n").flatMap((line) => (line.trim() === "" ? [] : [JSON.parse(line)]));
}

/** An open NDJSON stream, whose `items` fill as they arrive. */
export class OpenStream {
  readonly items: Item[] = [];
  /** Settles when the stream ends, for whatever reason. */
  readonly ended: Promise<void>;
  private readonly reader: ReadableStreamDefaultReader<string>;

  constructor(response: Response) {
    if (response.status !== 200 || response.body === null)
      throw new Error(`The stream was answered with ${response.status}.`);
    this.reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    this.ended = this.read().catch(() => {});
  }

  async close() {
    await this.reader.cancel().catch(() => {});
    await this.ended;
  }

  private async read() {
    let rest = "";
    for (let next = await this.reader.read(); !next.done; next = await this.reader.read()) {
      const text = rest + next.value;
      const end = text.lastIndexOf("\n") + 1;
      for (const item of itemsIn(text.slice(0, end))) this.items.push(item);
      rest = text.slice(end);
    }
  }
}

/** Calls a site with one credential, or none. */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
  ) {}

  fetch(path: string, init: RequestInit = {}) {
    const headers = new Headers(init.headers);
    if (this.token !== undefined) headers.set("authorization", `Bearer ${this.token}`);
    return fetch(this.url + path, { redirect: "manual", ...init, headers });
  }

  /** A string is sent as it is. */
  send(method: string, path: string, body?: unknown) {
    return this.fetch(path, {
      method,
      headers: { "content-type": "application/json" },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  }

  /** The body of a reply that must be a success. */
  async text(path: string, init?: RequestInit) {
    const response = await this.fetch(path, init);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} was answered with ${response.status}: ${text}`);
    return text;
  }

  async json(path: string) {
    return JSON.parse(await this.text(path));
  }

  async run(id: string, project?: string): Promise<RunDetail> {
    return this.json(runPath(id, project));
  }

  async items(path: string) {
    return itemsIn(await this.text(path));
  }

  async stream(path: string) {
    return new OpenStream(await this.fetch(path));
  }
}
