type Query = Record<string, string | number | readonly string[] | null | undefined>;

/** Leaves out the values that are null or undefined, and repeats the key of a list. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === null || value === undefined ? [] : [value].flat().map((one) => [key, String(one)]),
  );
  return pairs.length === 0 ? path : `${path}?${new URLSearchParams(pairs)}`;
}

export function projectPath(project: string): string {
  return `/p/${encodeURIComponent(project)}`;
}

export function runPath(run: { project: string; id: string }, query: Query = {}): string {
  return withQuery(`${projectPath(run.project)}/runs/${encodeURIComponent(run.id)}`, query);
}

export function projectApiPath(project: string): string {
  return `/api/projects/${encodeURIComponent(project)}`;
}

export function runApiPath(run: { project: string; id: string }): string {
  return `${projectApiPath(run.project)}/runs/${encodeURIComponent(run.id)}`;
}

/** A run's name across projects, as a comparison's address has it. */
export function runKey({ project, id }: { project: string; id: string }): string {
  return `${project}/${id}`;
}

export function threadPath(project: string, thread: string): string {
  return `${projectPath(project)}/threads/${encodeURIComponent(thread)}`;
}

/** An end user may be called anything, and a path cannot hold `..`, so the name goes in the query. */
export function userPath(project: string, user: string, query: Query = {}): string {
  return withQuery(`${projectPath(project)}/users/threads`, { user, ...query });
}

export function problemPath(project: string, problem: string): string {
  return `${projectPath(project)}/problems/${encodeURIComponent(problem)}`;
}
