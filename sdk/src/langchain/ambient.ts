import { fieldsOf, listOf, wordOf } from "../common/fields";

const STORAGE = Symbol.for("ls:tracing_async_local_storage");
const CONFIG = Symbol.for("lc:child_config");

/** The LangChain step whose code is running here, from the store where LangChain keeps its configuration. */
export function ambientStep(): { id: string | undefined; handlers: readonly unknown[] } {
  const storage = Reflect.get(globalThis, STORAGE) as { getStore(): unknown } | undefined;
  const { callbacks } = fieldsOf(Reflect.get(fieldsOf(fieldsOf(storage?.getStore()).extra), CONFIG));
  const { _parentRunId: id, handlers = callbacks } = fieldsOf(callbacks);
  return { id: wordOf(id), handlers: listOf(handlers) };
}
