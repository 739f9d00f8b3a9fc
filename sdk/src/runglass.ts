import type { RunglassOptions, Trace, TraceOptions } from "./common/api";
import type { Courier } from "./delivery/courier";
import { courierFor } from "./delivery/couriers";
import { Recording } from "./record/recording";
import { RunTrace } from "./trace";
import { warn } from "./common/warn";

const DEFAULT_URL = "http://127.0.0.1:3000";
const DEFAULT_BUFFER_BYTES = 128 * 1024 * 1024;
const DEFAULT_FLUSH_MS = 5000;

function siteOf(address: string): string | undefined {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { origin, pathname } = new URL(address);
  return origin + pathname.replace(/\/+$/, "");
}

function faultOf(site: string | undefined, key: string): string | undefined {
  if (site === undefined) return "RUNGLASS_URL is not an address such as https://runglass.example.com";
  if (key === "") return "RUNGLASS_KEY is not set to an ingest key, which the project's Connect page makes";
  return /^[!-~]+$/.test(key) ? undefined : "RUNGLASS_KEY has a space or another character that no ingest key has";
}

/** A client of one site. Clients with the same address and key share their buffer and their connections. */
export class Runglass {
  readonly #site: string;
  readonly #defaults: TraceOptions;
  readonly #courier: Courier | undefined;

  constructor({ url, key: givenKey, bufferBytes = DEFAULT_BUFFER_BYTES, ...defaults }: RunglassOptions = {}) {
    const site = siteOf((url ?? process.env.RUNGLASS_URL)?.trim() || DEFAULT_URL);
    const key = (givenKey ?? process.env.RUNGLASS_KEY ?? "").trim();
    const fault = faultOf(site, key);
    this.#site = site ?? "";
    this.#defaults = defaults;
    if (fault === undefined) this.#courier = courierFor({ site: this.#site, key }, bufferBytes);
    else warn(fault, `${fault}. Nothing is traced.`);
  }

  /** A new run, which begins with its first step. */
  trace(title?: string, options: TraceOptions = {}): Trace {
    const defaults = this.#defaults;
    const given: TraceOptions = Object.fromEntries(
      Object.entries({ ...options }).filter(([, value]) => value !== undefined),
    );
    const recording = new Recording(this.#courier, title, {
      ...defaults,
      ...given,
      tags: [defaults.tags ?? [], given.tags ?? []].flat(),
      metadata: { ...defaults.metadata, ...given.metadata },
      bodies: defaults.bodies !== false && given.bodies !== false,
    });
    return new RunTrace(recording, `${this.#site}/r/${recording.id}`);
  }

  /** Waits until the site holds all that was recorded so far. Gives `false`, and never throws, if it does not in time. */
  async flush(timeoutMs: number = DEFAULT_FLUSH_MS): Promise<boolean> {
    return (await this.#courier?.flush(timeoutMs)) ?? false;
  }
}
