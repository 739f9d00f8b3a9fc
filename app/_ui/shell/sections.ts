// Every page of a project that the bar leads to.
import {
  Bell,
  Bug,
  LayoutDashboard,
  List,
  MessagesSquare,
  Plug,
  ShieldCheck,
  Users,
  type LucideIcon,
} from "lucide-react";
import { projectPath, withQuery } from "../paths";

export interface SiteSection {
  label: string;
  icon: LucideIcon;
  /** Of the paths that belong to it. */
  pattern: RegExp;
  href: (project: string) => string;
  /** Its address for all of one's projects, if it has one. */
  everywhere?: string;
  /** In the bar, in the bar unless on a phone, or under More. The bar holds four at most. */
  place: "bar" | "wide bar" | "more";
  adminsOnly?: true;
}

function under(name: string): Pick<SiteSection, "pattern" | "href"> {
  return { pattern: new RegExp(`^/p/[^/]+/${name}(/|$)`), href: (project) => `${projectPath(project)}/${name}` };
}

export const RUNS: SiteSection = {
  label: "Runs",
  icon: List,
  place: "bar",
  pattern: /^\/($|compare$|p\/[^/]+\/runs\/)/,
  href: (project) => withQuery("/", { project }),
  everywhere: "/",
};

export const SECTIONS: readonly SiteSection[] = [
  RUNS,
  { label: "Problems", icon: Bug, place: "wide bar", ...under("problems") },
  { label: "Threads", icon: MessagesSquare, place: "wide bar", ...under("threads") },
  {
    label: "Overview",
    icon: LayoutDashboard,
    place: "wide bar",
    pattern: /^\/(p\/[^/]+|overview)$/,
    href: projectPath,
    everywhere: "/overview",
  },
  { label: "End users", icon: Users, place: "more", ...under("users") },
  { label: "Alerts", icon: Bell, place: "more", adminsOnly: true, ...under("alerts") },
  { label: "Connect", icon: Plug, place: "more", ...under("connect") },
  { label: "Privacy", icon: ShieldCheck, place: "more", ...under("privacy") },
];
