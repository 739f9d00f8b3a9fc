export * from "./langsmith";
export * from "./otlp";
export * from "./own";
export * from "./proviras";
