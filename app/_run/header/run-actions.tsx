import copy from "copy-to-clipboard";
import { ChevronDown, ClipboardCopy, Download, Ellipsis, FileArchive, GitCompareArrows } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactElement, ReactNode } from "react";
import { request } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { KeysDialog, type KeyList } from "@/app/_ui/keys-dialog";
import { LEVEL_WORDS, LevelBadge, LevelIcon } from "@/app/_ui/level-badge";
import { Menu, MenuChoices, MenuItem, MenuLabel, MenuSeparator } from "@/app/_ui/menu";
import { runKey, withQuery } from "@/app/_ui/paths";
import { ThemeChoices } from "@/app/_ui/theme-choices";
import { messageOf } from "@/lib/errors/refusal";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { sourceUrl, type RunSource } from "../data/source";
import { KeepItem, NoteButtons } from "../notes/note-buttons";

const KEYS: KeyList = [
  ["In the timeline: next or previous step", "J", "K"],
  ["In the tree: move, close, open", "↑", "↓", "←", "→"],
  ["In the timeline: next failed step", "E"],
  ["Back to the run's summary", "Esc"],
  ["In the timeline: find", "/"],
  ["In the timeline: show or fold plumbing", "P"],
  ["In the timeline: zoom to the step, or out", "Z"],
  ["Timeline, transcript or graph", "1", "2", "3"],
  ["Play or pause", "Space"],
  ["One moment back or on", ",", "."],
];

const MEMBERS_KEYS: KeyList = [
  ["Write a note", "N"],
  ["Star the run", "*"],
  ["In a review: previous or next run", "[", "]"],
];

const SCORING_KEYS: KeyList = [
  ["Give a score", "S"],
  ["A good run, or a bad one", "+", "-"],
];

async function copyMarkdown(source: RunSource): Promise<void> {
  await copy(await (await request(sourceUrl(source, "/markdown"))).text());
}

function LevelSwitch({ level, ownLevel }: { level: Level; ownLevel: Level }): ReactElement {
  const router = useRouter();
  function view(next: Level): void {
    const query = new URLSearchParams(location.search);
    if (next === ownLevel) query.delete("level");
    else query.set("level", next);
    router.push(`${location.pathname}?${query}`);
  }

  const choices = LEVELS.map((value) => ({
    value,
    label: LEVEL_WORDS[value].label,
    hint: reaches(ownLevel, value) ? LEVEL_WORDS[value].shows : "Above your level.",
    disabled: !reaches(ownLevel, value),
  }));
  const isLowered = level !== ownLevel;
  const trigger = (
    <Button size="sm" className={isLowered ? "border-accent! bg-accent-soft! text-accent!" : undefined}>
      <LevelIcon level={level} />
      <span className={isLowered ? "max-md:sr-only" : "font-normal text-faint max-md:sr-only"}>
        {isLowered ? "Viewing as " : "Level "}
      </span>
      {LEVEL_WORDS[level].label}
      <ChevronDown className="-mr-1 opacity-60" />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="end">
      <MenuLabel>See this run as a level sees it</MenuLabel>
      <MenuChoices value={level} choices={choices} onChange={view} />
    </Menu>
  );
}

interface RunActionsProps {
  source: RunSource;
  ownLevel?: Level;
  /** The feed of an open run has no end, so it cannot be saved yet. */
  isOpen: boolean;
  menu?: ReactNode;
  children: ReactNode;
}

export function RunActions({ source, ownLevel, isOpen, menu, children }: RunActionsProps): ReactElement {
  const { level, id } = source;
  return (
    <>
      {ownLevel ? <LevelSwitch level={level} ownLevel={ownLevel} /> : <LevelBadge level={level} />}
      <NoteButtons />
      {children}
      <KeysDialog keys={ownLevel ? [...KEYS, ...MEMBERS_KEYS, ...(level === "names" ? [] : SCORING_KEYS)] : KEYS} />
      <Menu align="end" trigger={<Button variant="ghost" size="square" icon={Ellipsis} aria-label="More" />}>
        {ownLevel && (
          <MenuItem icon={GitCompareArrows} href={withQuery("/", { project: source.project, compare: runKey(source) })}>
            Compare with another run
          </MenuItem>
        )}
        {ownLevel && (
          <MenuItem
            icon={ClipboardCopy}
            onSelect={() => copyMarkdown(source).catch((error: unknown) => alert(messageOf(error)))}
          >
            Copy as Markdown
          </MenuItem>
        )}
        {level === "bodies" && (
          <MenuItem icon={FileArchive} href={sourceUrl(source, "/export")} download="">
            Download the evidence
          </MenuItem>
        )}
        <MenuItem
          icon={Download}
          disabled={isOpen}
          href={isOpen ? undefined : sourceUrl(source, "/feed")}
          download={`${id}.${level}.jsonl`}
        >
          Download the feed at {level}
          {isOpen && ", once sealed"}
        </MenuItem>
        <KeepItem />
        {menu}
        {source.share !== undefined && (
          <>
            <MenuSeparator />
            <ThemeChoices />
          </>
        )}
      </Menu>
    </>
  );
}
