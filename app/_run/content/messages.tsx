import clsx from "clsx";
import { Brain, ChevronRight, CornerDownRight, FileText, Wrench, type LucideIcon } from "lucide-react";
import { memo, useState, type ReactElement, type ReactNode } from "react";
import { Badge } from "@/app/_ui/badge";
import { CopyButton } from "@/app/_ui/copy-button";
import { plural } from "@/app/_ui/format";
import { CutAtEnd } from "@/app/_ui/one-line";
import type { Json } from "@/lib/json/value";
import { textOf, type DocumentPart, type Message, type Part, type Role } from "@/lib/outline/conversation/message";
import { Blank, Block, copyOf, Divider, Value, Well } from "./block";
import { MoreButton } from "./long-text";
import { Markdown } from "./markdown";
import { Media } from "./media";
import { Pictures } from "./pictures";
import { PlainText } from "./plain-text";

const ROLES: Record<Role, string> = { system: "System", user: "User", assistant: "Assistant", tool: "Tool" };
const PAGE = 20;

interface FoldProps {
  icon: LucideIcon;
  title: string;
  aside?: ReactNode;
  copy: Json;
  closed?: boolean;
  children: ReactNode;
}

export function Fold({ icon: Icon, title, aside, copy, closed, children }: FoldProps): ReactElement {
  const [open, setOpen] = useState(!closed);
  return (
    <div className="min-w-0 rounded-lg border bg-sunken">
      <div className="flex h-8 items-center gap-2 pr-0.5 text-xs">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-lg pl-2.5 font-medium"
        >
          <Icon className="size-3.5 shrink-0 text-faint" />
          <span className="truncate">
            <CutAtEnd>{title}</CutAtEnd>
          </span>
          <ChevronRight className={clsx("size-3 shrink-0 text-faint", open && "rotate-90")} />
        </button>
        {aside}
        <CopyButton text={copyOf(copy)} />
      </div>
      {open && <div className="flex flex-col gap-2 border-t px-3 py-2">{children}</div>}
    </div>
  );
}

function Document({ part }: { part: DocumentPart }): ReactElement {
  const score = part.score !== null && <Badge title="Score">{Number(part.score.toPrecision(3))}</Badge>;
  return (
    <Fold icon={FileText} title={part.title ?? "Document"} aside={score} copy={part.text}>
      <PlainText text={part.text} />
      {Object.keys(part.metadata).length > 0 && <Value value={part.metadata} />}
    </Fold>
  );
}

function PartView({ part, isReply }: { part: Part; isReply?: boolean }): ReactElement {
  switch (part.type) {
    case "text":
      return isReply ? <Markdown text={part.text} /> : <PlainText text={part.text} />;
    case "reasoning":
      return (
        <Fold icon={Brain} title="Reasoning" copy={part.text} closed>
          <Markdown text={part.text} />
        </Fold>
      );
    case "tool_call":
      return (
        <Fold icon={Wrench} title={part.name ?? "Tool call"} copy={part.args}>
          <Value value={part.args} />
        </Fold>
      );
    case "tool_result":
      return (
        <Fold
          icon={CornerDownRight}
          title={part.name ?? "Result"}
          aside={part.isError && <Badge tone="bad">Error</Badge>}
          copy={part.result}
        >
          <Value value={part.result} />
          <Pictures value={part.result} />
        </Fold>
      );
    case "media":
      return <Media part={part} />;
    case "document":
      return <Document part={part} />;
    case "other":
      return (
        <Well>
          <Value value={part.value} />
        </Well>
      );
  }
}

export function Parts({ parts, isReply }: { parts: readonly Part[]; isReply?: boolean }): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      {parts.slice(0, limit).map((part, index) => (
        <PartView key={index} part={part} isReply={isReply} />
      ))}
      {parts.length > limit && (
        <MoreButton onClick={() => setLimit(limit + PAGE)}>{`Show more (${parts.length - limit} left)`}</MoreButton>
      )}
    </div>
  );
}

function MessageView({ message }: { message: Message }): ReactElement {
  const { role, parts } = message;
  const text = textOf([message]);
  if (role === "system") {
    return (
      <Fold icon={FileText} title="System prompt" copy={text} closed={text.length > 280}>
        <Parts parts={parts} />
      </Fold>
    );
  }
  const isBlank = parts.length > 0 && parts.every((part) => part.type === "text" && part.text.trim() === "");
  return (
    <Block title={ROLES[role]} copy={text || undefined}>
      <div className={clsx(role === "user" && "rounded-lg bg-accent-soft px-3 py-2")}>
        {isBlank ? <Blank /> : <Parts parts={parts} isReply={role === "assistant"} />}
      </div>
    </Block>
  );
}

/** The last few messages, since what is new comes last, and the earlier ones on request. */
export const Messages = memo(function Messages({
  messages,
  last = 6,
}: {
  messages: readonly Message[];
  last?: number;
}): ReactElement {
  const [limit, setLimit] = useState(last);
  const hidden = Math.max(0, messages.length - limit);
  return (
    <>
      {hidden > 0 && (
        <Divider>
          <MoreButton onClick={() => setLimit(limit + PAGE)}>{plural(hidden, "earlier message")}</MoreButton>
        </Divider>
      )}
      {messages.slice(hidden).map((message, index) => (
        <MessageView key={hidden + index} message={message} />
      ))}
    </>
  );
});
