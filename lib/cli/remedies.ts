const REMEDIES: [signs: string[], remedy: string][] = [
  [
    ["payload-missing", "output-missing", "manifest-not-json", "last"],
    "If the folder was only partly copied, copy the whole of it and try again.",
  ],
  [["run-id"], "If the folder was renamed, give it the run's id as its name."],
  [["not-canonical"], "If Git or an editor changed the line ends, copy the original again in an archive."],
];

/** The accidents that would explain a folder's problems. */
export function remediesFor(problems: readonly { code: string }[]): string[] {
  return REMEDIES.flatMap(([signs, remedy]) => (problems.some(({ code }) => signs.includes(code)) ? remedy : []));
}
