const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;

/** Codex puts a command's status in a header above its output. */
export function exitCodeIn(result: string): number | undefined {
  const [header = ""] = result.slice(0, 300).split("Output:", 1);
  const code = EXIT_CODE.exec(header)?.[1];
  return code === undefined ? undefined : Number(code);
}

export function errorOfExit(code: number): string | undefined {
  return code === 0 ? undefined : `Exit code ${code}`;
}
