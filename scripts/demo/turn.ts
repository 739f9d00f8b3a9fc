// One made-up turn of a support agent, as the entries that a tracer would send.

export type Fault =
  "timeout" | "rate limit" | "bad refund" | "retried" | "cut short" | "no documents" | "loop" | "blank";

export interface Turn {
  at: number;
  question: string;
  answer: string;
  order: number;
  isRefund: boolean;
  model: string;
  fault: Fault | undefined;
  /** The run's labels. */
  about: object;
  /** From 0.5 to 1.5: how slow and how wordy it was. */
  scale: number;
}

interface Ending {
  data?: object;
  payload?: object;
  error?: string;
}

const END_EVENTS: Partial<Record<string, string>> = { model: "model_called", tool: "tool_called" };

class Log {
  readonly entries: object[] = [];
  private readonly open: string[] = [];

  constructor(private now: number) {}

  event(event: string, data: object, payload?: object): void {
    this.entries.push({ type: "event", event, time: new Date(this.now).toISOString(), data, payload });
  }

  step(kind: string, name: string, ms: number, work: () => Ending): Ending {
    const called = kind === "model" || kind === "tool" ? { [kind]: name } : {};
    const id = `s${this.entries.length}`;
    const started = { span_id: id, parent_span_id: this.open.at(-1), ...called, runglass: { kind, name } };
    this.event("step_started", started);
    this.open.push(id);
    const { data, payload, error } = work();
    this.open.pop();
    this.now += Math.round(ms);
    this.event(
      error === undefined ? (END_EVENTS[kind] ?? "span_recorded") : "step_failed",
      { ...started, ...data, error },
      payload,
    );
    return { error };
  }
}

function toolError({ fault, order }: Turn, attempt: number): string | undefined {
  if (fault === "bad refund") return `ValueError: order ${order} was already refunded on 'day ${order % 28}'`;
  const isLate = fault === "timeout" || (fault === "retried" && attempt === 0);
  return isLate ? `TimeoutError: the orders service did not answer for order ${order} in 5000 ms` : undefined;
}

function work(log: Log, turn: Turn): string | undefined {
  const { question, answer, order, fault, scale } = turn;
  const think = (response: string, isLast: boolean): Ending =>
    log.step("chain", "agent", 2, () =>
      log.step("model", turn.model, 900 * scale, () => {
        const request = [{ role: "user", content: question }];
        if (fault === "rate limit") return { payload: { request }, error: "RateLimitError: 429, try again in 20 s" };
        const finish_reason = isLast && fault === "cut short" ? "length" : "stop";
        const usage = {
          input_tokens: Math.round(2400 * scale),
          output_tokens: Math.round((isLast ? 160 : 30) * scale),
        };
        return { data: { ...usage, finish_reason }, payload: { request, response } };
      }),
    );

  log.step("chain", "retrieve", 2, () =>
    log.step("retriever", "help_centre", 120 * scale, () => ({
      payload: {
        query: question,
        documents: fault === "no documents" ? [] : [{ pageContent: "Orders ship within two days." }],
      },
    })),
  );
  const attempts = fault === "loop" ? 5 : fault === "retried" ? 2 : 1;
  for (let attempt = 0; attempt < attempts; attempt++) {
    const thought = think(`I will look at order ${order}.`, false);
    if (thought.error !== undefined) return thought.error;
    const error = toolError(turn, attempt);
    const payload = { args: { order }, result: error === undefined ? { status: "shipped" } : undefined };
    const isHandled = fault === "retried";
    log.step("chain", "tools", 2, () => {
      log.step(
        "tool",
        turn.isRefund ? "refund_order" : "lookup_order",
        error?.startsWith("Timeout") ? 5000 : 240 * scale,
        () => ({ payload, error }),
      );
      return isHandled ? {} : { error };
    });
    if (error !== undefined && !isHandled) return error;
  }
  return think(answer, true).error;
}

export function entriesOf(given: Turn): object[] {
  const answer = given.fault === "blank" ? "" : given.fault === "cut short" ? given.answer.slice(0, 24) : given.answer;
  const log = new Log(given.at);
  log.event("run_created", { agent: "support", runglass: { title: given.question, surface: "chat", ...given.about } });
  const { error } = log.step("agent", "support", 3, () => {
    const error = work(log, { ...given, answer });
    const input = [{ role: "user", content: given.question }];
    return { error, payload: { input, output: error === undefined ? answer : undefined } };
  });
  log.event(
    error === undefined ? "run_completed" : "run_failed",
    { error },
    error === undefined ? { response: answer } : undefined,
  );
  return log.entries;
}
