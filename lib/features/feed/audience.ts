import { singleton } from "../../site/singleton";
import type { RunIdentity } from "../../store/verify/verify-part";
import { runTopic } from "../../db/topics";
import type { FeedView } from "./numbering";
import { readPage, type Cursor, type FeedPage, type Pass } from "./page";
import { Signal } from "./signal";

const KEPT_PAGES = 32;
const KEPT_PAGE_BYTES = 64 * 1024;

const audiences = singleton("audiences", () => new Map<number, Audience>());

/**
 * The viewers of one run in this process. Those who have caught up stand at the same cursor, so each new page is read
 * and encoded once for them all. Nothing is queued for anyone: a slow viewer's cursor just falls behind.
 */
export class Audience {
  readonly signal: Signal;
  private viewers = 0;
  private readonly pages = new Map<string, Promise<FeedPage>>();
  private pagesVersion = 0;

  private constructor(private readonly run: RunIdentity) {
    // A write to each viewer is the cost of a tick, so a crowd gets fewer ticks.
    this.signal = new Signal([runTopic(run)], () => Math.min(100, 15 + this.viewers / 5));
  }

  static join(run: RunIdentity): Audience {
    const audience = audiences().get(run.key) ?? new Audience(run);
    audiences().set(run.key, audience);
    audience.viewers++;
    return audience;
  }

  leave(): void {
    if (--this.viewers > 0) return;
    this.signal.close();
    audiences().delete(this.run.key);
  }

  /** A page that is at least as new as the signal's version. A viewer's first is read afresh, so that it has all that was acknowledged. */
  page(view: FeedView, cursor: Cursor, pass: Pass, isCaughtUp: boolean): Promise<FeedPage> {
    if (!isCaughtUp) return readPage(this.run, view, cursor, pass);
    if (this.pagesVersion !== this.signal.version || this.pages.size >= KEPT_PAGES) this.pages.clear();
    this.pagesVersion = this.signal.version;

    const key = `${view.route} ${view.level} ${view.omitPayloads} ${view.onlyNew} ${pass.lastPart} ${view.format} ${view.masked} ${cursor.part} ${cursor.position} ${cursor.after}`;
    let page = this.pages.get(key);
    if (page === undefined) {
      this.pages.set(key, (page = readPage(this.run, view, cursor, pass)));
      const forget = (): boolean => this.pages.delete(key);
      page.then(({ bytes }) => bytes.length > KEPT_PAGE_BYTES && forget(), forget);
    }
    return page;
  }
}
