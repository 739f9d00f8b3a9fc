import type { Level } from "@/lib/levels/level";
import { projectPath } from "../paths";

/** Leads to `homeOf` whoever is signed in, for a page that does not know yet who that will be. */
export const HOME_PATH = "/home";

/** Someone who sees usage and no bodies is here for the figures. */
export function homeOf(projects: readonly { name: string; level: Level }[]): string {
  const measured = projects.find(({ level }) => level === "usage");
  return measured && projects.every(({ level }) => level !== "bodies") ? projectPath(measured.name) : "/";
}
