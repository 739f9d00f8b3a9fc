import {
  Bot,
  Braces,
  CalendarRange,
  CircleDot,
  Eye,
  GitCommitHorizontal,
  MonitorSmartphone,
  Plug,
  Server,
  Sparkles,
  Tag,
  User,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import { SOURCE_NAMES } from "@/app/_ui/run-words";
import { STATUS_LOOKS } from "@/app/_ui/status-mark";
import type { ListAddress } from "./address";

export interface FilterField {
  key: keyof ListAddress;
  label: string;
  icon: LucideIcon;
  needsBodies?: true;
  /** Labels by value. A field without them is offered the values of recent runs. */
  choices?: Readonly<Record<string, string>>;
}

const STATUS_NAMES = Object.fromEntries(Object.entries(STATUS_LOOKS).map(([status, { label }]) => [status, label]));

/** It stands for `until` too. */
export const TIME: FilterField = { key: "since", label: "Time", icon: CalendarRange };

export const FIELDS: readonly FilterField[] = [
  { key: "status", label: "Status", icon: CircleDot, choices: STATUS_NAMES },
  TIME,
  { key: "agent", label: "Agent", icon: Bot },
  { key: "model", label: "Model", icon: Sparkles },
  { key: "tool", label: "Tool", icon: Wrench },
  { key: "source", label: "Source", icon: Plug, choices: SOURCE_NAMES },
  { key: "surface", label: "Surface", icon: MonitorSmartphone },
  { key: "user", label: "End user", icon: User, needsBodies: true },
  { key: "tag", label: "Tag", icon: Tag, needsBodies: true },
  { key: "metadata", label: "Metadata", icon: Braces, needsBodies: true },
  { key: "environment", label: "Environment", icon: Server, needsBodies: true },
  { key: "release", label: "Release", icon: GitCommitHorizontal, needsBodies: true },
  { key: "include", label: "Also show", icon: Eye, choices: { other: "Traces with no AI" } },
];

export function fieldsIn(address: ListAddress): FilterField[] {
  return FIELDS.filter((field) => (address[field.key] ?? (field === TIME ? address.until : undefined)) !== undefined);
}

/** The change that takes these filters away. */
export function without(fields: readonly FilterField[]): ListAddress {
  return Object.fromEntries(
    fields.flatMap((field) => (field === TIME ? ["since", "until"] : [field.key])).map((key) => [key, undefined]),
  );
}
