export type {
  RunglassOptions,
  Step,
  StepKind,
  StepOptions,
  StepStarter,
  Surface,
  Trace,
  TraceOptions,
  Usage,
} from "./api";
export * from "./feed";
export { Runglass } from "./runglass";
