export { FeedError } from "./connection";
export { openFeed, type Feed, type FeedOptions, type FeedState } from "./feed";
export type { DoneItem, EventItem, FeedItem, Level, RestartItem, TextItem } from "./items";
