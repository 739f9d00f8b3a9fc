// A LangChain callback handler by its shape, so that the package loads without LangChain and with any copy of it.
import { fieldsOf, unlessEmpty, wordOf, type Fields } from "../common/fields";
import { encode } from "../record/encode";
import { endingOf, type Ending } from "../record/ending";
import type { Recording } from "../record/recording";
import type { Span } from "../record/span";
import { guarded } from "../common/warn";
import { ambientStep } from "./ambient";
import { textOf } from "../record/messages";
import { chainKindOf, nameOf, optionsIn, type Start } from "./naming";
import { argumentsOf, modelResultOf, toolEndingOf, toolResultOf } from "./results";
import { StepTree, type NewStep } from "./step-tree";

/** What a callback gives LangChain to await. */
type Turn = Promise<void> | undefined;
type Context = [id: string, parentId?: string, tags?: string[], metadata?: Fields];
type ChainStart = [...Required<Context>, runType?: string, runName?: string, extra?: Fields];
type CallStart = [...Required<Context>, runName?: string, toolCallId?: string];
type ModelStart = [id: string, parentId?: string, extra?: Fields, tags?: string[], metadata?: Fields, runName?: string];

const COMPLETED: Ending = { outcome: "completed" };
const GRAPH_HANDLER: unique symbol = Symbol.for("langgraph.graph_callback_handler");

// A stream that is dropped half read calls no callback, and its run would send heartbeats for ever.
const unreachable = new FinalizationRegistry<StepTree>((tree) => guarded(() => tree.abandon()));

export class Callbacks {
  readonly name: string;
  /** Recording does no I/O. Waiting for it keeps the order, and catches each value before the graph changes it. */
  readonly awaitHandlers = true;
  /** Has a model stream even under `invoke`. That changes the program's requests, so it must be asked for. */
  readonly lc_prefer_streaming: boolean;
  /** Has LangGraph call `handleInterrupt`, the only sign of a pause at `interruptBefore`. */
  readonly [GRAPH_HANDLER] = true;
  readonly #recording: Recording;
  readonly #tree: StepTree;

  constructor(recording: Recording) {
    this.name = `runglass-${recording.id}`;
    this.lc_prefer_streaming = recording.hasBodies && recording.options.stream === true;
    this.#recording = recording;
    this.#tree = new StepTree(recording);
    unreachable.register(this, this.#tree);
  }

  copy(): this {
    return this;
  }

  /** The step of this trace whose code is running here. */
  protected ambientSpan(): Span | undefined {
    return this.#tree.span(ambientStep().id ?? "");
  }

  handleChainStart(
    chain: unknown,
    input: unknown,
    ...[id, parentId, tags, metadata, , runName, extra]: ChainStart
  ): Turn {
    const start = { id, parentId, tags, metadata };
    return this.#start(start, chain, () => {
      const name = nameOf(chain, runName);
      return { kind: chainKindOf(start, name), name, input: extra?.lc_defers_inputs ? undefined : input };
    });
  }

  handleChainEnd(output: unknown, id: string, _parentId?: string, _tags?: string[], late?: Fields): Turn {
    return this.#record(() => this.#tree.end(id, COMPLETED, { output, input: late?.inputs }));
  }

  handleChainError(error: unknown, id: string, _parentId?: string, _tags?: string[], late?: Fields): Turn {
    return this.#record(() => this.#tree.end(id, endingOf(error), { input: late?.inputs }));
  }

  handleChatModelStart(model: unknown, prompts: unknown[], ...start: ModelStart): Turn {
    return this.handleLLMStart(model, prompts, ...start);
  }

  handleLLMStart(
    model: unknown,
    prompts: unknown[],
    ...[id, parentId, extra, tags, metadata, runName]: ModelStart
  ): Turn {
    return this.#start({ id, parentId, tags, metadata }, model, () => {
      const { tools, ...parameters } = fieldsOf(extra?.invocation_params);
      const name =
        wordOf(metadata?.ls_model_name ?? parameters.model ?? parameters.modelName) ?? nameOf(model, runName);
      const rest = this.#recording.hasBodies
        ? { tools: unlessEmpty(tools), parameters: unlessEmpty(parameters) && encode(parameters, { scrub: true }) }
        : {};
      const [provider, tier] = [wordOf(metadata?.ls_provider), wordOf(parameters.service_tier)];
      return { kind: "model", name, provider, tier, input: prompts[0], rest };
    });
  }

  handleLLMNewToken(
    token: string,
    index: Fields | undefined,
    id: string,
    _parentId?: string,
    _tags?: string[],
    fields?: Fields,
  ): Turn {
    return this.#record(() => {
      // Some models also report their reasoning and their tool calls' arguments as tokens.
      const { content = token } = fieldsOf(fieldsOf(fields?.chunk).message);
      if (!index?.completion) this.#tree.span(id)?.type(textOf(content));
    });
  }

  handleChatModelStreamEvent(event: unknown, id: string): Turn {
    return this.#record(() => {
      const { type, text } = fieldsOf(fieldsOf(event).delta);
      if (type === "text-delta") this.#tree.span(id)?.type(text);
    });
  }

  handleLLMEnd(result: unknown, id: string): Turn {
    return this.#record(() => this.#tree.end(id, COMPLETED, modelResultOf(result, this.#tree.span(id)?.facts)));
  }

  handleLLMError(error: unknown, id: string): Turn {
    return this.handleChainError(error, id);
  }

  handleToolStart(tool: unknown, input: string, ...[id, parentId, tags, metadata, runName, callId]: CallStart): Turn {
    return this.#start({ id, parentId, tags, metadata }, tool, () => ({
      kind: "tool",
      name: nameOf(tool, runName),
      input: argumentsOf(input),
      rest: { tool_call_id: callId },
    }));
  }

  handleToolEnd(output: unknown, id: string): Turn {
    return this.#record(() => this.#tree.end(id, toolEndingOf(output), toolResultOf(output)));
  }

  handleToolError(error: unknown, id: string): Turn {
    return this.handleChainError(error, id);
  }

  handleRetrieverStart(retriever: unknown, input: string, ...[id, parentId, tags, metadata, runName]: CallStart): Turn {
    const start = { id, parentId, tags, metadata };
    return this.#start(start, retriever, () => ({ kind: "retriever", name: nameOf(retriever, runName), input }));
  }

  handleRetrieverEnd(documents: unknown, id: string): Turn {
    return this.handleChainEnd(documents, id);
  }

  handleRetrieverError(error: unknown, id: string): Turn {
    return this.handleChainError(error, id);
  }

  handleInterrupt({ runId }: { runId?: string }): Turn {
    return this.#record(() => this.#tree.pause(runId ?? ""));
  }

  #start(start: Start, serialized: unknown, describe: () => Omit<NewStep, "options">): Turn {
    return this.#record(() => {
      const step = describe();
      const agent = step.kind === "chain" ? step.name : undefined;
      this.#tree.start(start, { ...step, options: () => optionsIn(start, agent, serialized) });
    });
  }

  #record(record: () => void): Turn {
    const { courier } = this.#recording;
    if (courier === undefined) return undefined;
    guarded(record);
    return courier.breathe();
  }
}
