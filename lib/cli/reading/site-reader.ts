import type { RunName } from "../../evidence/run-id";
import type { Level } from "../../levels/level";
import type { RunPage } from "../../reader/run-view";

export interface FeedWish {
  level: Level | undefined;
  omitPayloads: boolean;
  unverified: boolean;
}

/** What the reading commands need of a site, on this machine or elsewhere. */
export interface SiteReader {
  list(query: URLSearchParams): Promise<RunPage>;
  locate(id: string): Promise<RunName[]>;
  markdown(run: RunName, level: Level | undefined): Promise<string>;
  /** Gives the JSON text of the feed's items as they come, until the run ends. */
  follow(run: RunName, wish: FeedWish, onItems: (lines: string[]) => Promise<void>): Promise<void>;
}
