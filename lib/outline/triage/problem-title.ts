export function problemTitle({ error_class, step }: { error_class: string | null; step: string | null }): string {
  if (step === null) return error_class ?? "Failure outside any step";
  return `${error_class ?? "Failure"} in ${step}`;
}
