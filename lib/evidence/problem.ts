/** Something that verify or the outputs check found. The message can quote content; the code cannot. */
export interface Problem {
  code: string;
  /** Counted from 0. */
  line?: number;
  message: string;
}

export function problemsIn(stored: string | null): Problem[] {
  return JSON.parse(stored ?? "[]") as Problem[];
}
