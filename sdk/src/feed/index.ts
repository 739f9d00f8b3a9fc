export { FeedError } from "../../../lib/feed/client/connection";
export { openFeed, type Feed, type FeedOptions, type FeedState } from "../../../lib/feed/client/feed";
export type {
  DoneItem,
  ClientEventItem as EventItem,
  ClientFeedItem as FeedItem,
  Level,
  RestartItem,
  TextItem,
} from "../../../lib/feed/client/items";
