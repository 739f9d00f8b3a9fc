export * from "./langsmith";
export * from "./otlp";
export * from "./proviras";
