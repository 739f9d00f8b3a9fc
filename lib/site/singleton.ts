const registry = globalThis as Record<symbol, unknown>;

/** One value for the whole process. Next gives pages, routes and the command their own copy of each module. */
export function singleton<Value>(name: string, create: () => Value): () => Value {
  const key = Symbol.for(`runglass.${name}`);
  return () => (registry[key] ??= create()) as Value;
}

/** The same for a value that takes time to make. A failure is not remembered, so the next caller tries again. */
export function asyncSingleton<Value>(name: string, create: () => Promise<Value>): () => Promise<Value> {
  const slot = singleton<{ made?: Promise<Value> }>(name, () => ({}));
  return () =>
    (slot().made ??= create().catch((error: unknown) => {
      slot().made = undefined;
      throw error;
    }));
}
