export type {
  RunglassOptions,
  ScoreOptions,
  Step,
  StepKind,
  StepOptions,
  StepStarter,
  Surface,
  Trace,
  TraceOptions,
  Usage,
} from "./common/api";
export * from "./feed";
export { Runglass } from "./runglass";
