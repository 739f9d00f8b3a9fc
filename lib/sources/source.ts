export const SOURCES = ["provrun", "runglass", "proviras", "otlp", "langsmith"] as const;

export type Source = (typeof SOURCES)[number];
