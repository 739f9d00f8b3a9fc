import { Braces } from "lucide-react";
import dynamic from "next/dynamic";
import { memo, useMemo, type ReactElement } from "react";
import { failureOf } from "@/lib/evidence/event";
import { asObject, isObject, type Json } from "@/lib/json/value";
import { actionOf } from "@/lib/outline/coding/action";
import { attachmentsOf } from "@/lib/outline/conversation/attachments";
import { BACKGROUND_KEYS } from "@/lib/outline/conversation/background";
import { textOf } from "@/lib/outline/conversation/message";
import { conversationOf, documentsOf, requestOf } from "@/lib/outline/conversation/read";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { Attachments } from "../content/attachments";
import { Block, Value, ValueBlock, Well } from "../content/block";
import { LongText } from "../content/long-text";
import { Markdown } from "../content/markdown";
import { Fold, Messages, Parts } from "../content/messages";
import { Pictures } from "../content/pictures";
import { CallMessages } from "./call-messages";
import { sentenceCase } from "./facts";

const ActionView = dynamic(() => import("../content/action"));

const SPOKEN_KEYS = ["request", "response", "partial_response", "instructions", "prompt"];
const ANSWER_KEYS = ["response", "partial_response", "result", "output", "documents"];
const LEADING_KEYS = ["args", "input", "query", "result", "output"];
const MOST_MEMBERS = 12;
const TITLES = new Map([["args", "Arguments"]]);

export function ErrorBlock({ error, stack }: { error: string; stack?: string | null }): ReactElement {
  // Some clients send the stack as the rest of the message.
  const [message = "", ...rest] = error.split("\n");
  const told = stack?.startsWith(error) ? stack.slice(error.length) : (stack ?? rest.join("\n"));
  // LangChain puts no line break before a Python traceback, and two blank lines between its frames.
  const trace = told
    .replace(/(?<=\))(?=Traceback \(most recent call last\))/, "\n")
    .replace(/\n{3,}/g, "\n")
    .replace(/^\n+/, "")
    .trimEnd();
  const bad = failureOf({ error }) === "failed";
  return (
    <Block title={bad ? "Error" : "Cancelled"} copy={stack ? `${error}\n${stack}` : error}>
      <Well bad={bad}>
        <LongText text={stack ? error : message} className={bad ? "font-medium text-bad" : "font-medium"} />
        {trace !== "" && <LongText text={trace} className="mt-2 text-muted" />}
      </Well>
    </Block>
  );
}

export function Answer({
  text,
  typing,
  title = "Assistant",
}: {
  text: string;
  typing?: boolean;
  title?: string;
}): ReactElement {
  return (
    <Block title={title} copy={text}>
      <Markdown text={text} typing={typing} />
    </Block>
  );
}

/** A graph's state is often a list of messages and nothing else. */
function Member({ name, value, hasMain }: { name: string; value: Json; hasMain: boolean }): ReactElement {
  const title = TITLES.get(name) ?? sentenceCase(name);
  const messages = useMemo(
    () => (isObject(value) && Array.isArray(value.messages) && Object.keys(value).length === 1 ? requestOf(value) : []),
    [value],
  );
  if (BACKGROUND_KEYS.includes(name)) {
    return (
      <Fold icon={Braces} title={title} copy={value} closed={hasMain}>
        <Value value={value} />
      </Fold>
    );
  }
  if (messages.length === 0) {
    return (
      <>
        <ValueBlock title={title} value={value} />
        <Pictures value={value} />
      </>
    );
  }
  return (
    <Block title={title} copy={value}>
      <div className="flex flex-col gap-2 border-l-2 pl-3">
        <Messages messages={messages} last={3} />
      </div>
    </Block>
  );
}

function isEmpty(value: Json): boolean {
  return (Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0;
}

interface StepBodyProps {
  body: Json | undefined;
  /** What the step has typed. */
  text: string;
  /** The step had not ended at the moment shown, so its result is held back. */
  running: boolean;
  /** More text may come, which a step that was left without an end cannot promise. */
  typing?: boolean;
  /** The tool that it called. */
  tool?: string | null;
  /** With it, a model call is compared with the one before. */
  node?: TreeNode;
}

/** A payload laid out for reading: messages as a conversation, documents as cards, and the rest by its keys. */
export const StepBody = memo(function StepBody({
  body,
  text,
  running,
  typing,
  tool,
  node,
}: StepBodyProps): ReactElement {
  const { request, response, documents } = useMemo(
    () => ({ ...conversationOf(body), documents: documentsOf(body) }),
    [body],
  );
  const { args } = asObject(body);
  const action = useMemo(() => actionOf(tool, args), [tool, args]);
  const isDrawn = action !== null && action.type !== "read";
  const isSpoken = request.length + response.length > 0;
  const files = attachmentsOf(body);
  const shownAbove = [
    "stack",
    ...(isDrawn ? ["args"] : []),
    ...files.map(({ key }) => key),
    ...(isSpoken ? SPOKEN_KEYS : []),
    ...(running ? ANSWER_KEYS : []),
    ...(documents.length > 0 ? ["documents", "output"] : []),
  ];
  const rank = (key: string): number =>
    LEADING_KEYS.includes(key)
      ? LEADING_KEYS.indexOf(key)
      : LEADING_KEYS.length + Number(BACKGROUND_KEYS.includes(key));
  const members = Object.entries(asObject(body))
    .filter(([key, value]) => !shownAbove.includes(key) && (LEADING_KEYS.includes(key) || !isEmpty(value)))
    .sort(([left], [right]) => rank(left) - rank(right));
  const hasMain = isSpoken || documents.length > 0 || members.some(([key]) => !BACKGROUND_KEYS.includes(key));
  const leading = members.filter(([key]) => LEADING_KEYS.includes(key));
  const others = members.slice(leading.length);
  const shown = ([key, value]: [string, Json]): ReactElement => (
    <Member key={key} name={key} value={value} hasMain={hasMain} />
  );
  const hasOwnAnswer = !running && (textOf(response) !== "" || members.some(([key]) => key.endsWith("response")));
  const reply = (text !== "" || (!running && response.length > 0)) && (
    <>
      {!running && <Messages messages={response} />}
      {text !== "" && !hasOwnAnswer && <Answer text={text} typing={typing} />}
    </>
  );

  return (
    <>
      <CallMessages request={request} reply={reply} call={node} />
      {isDrawn && <ActionView action={action} />}
      {leading.map(shown)}
      {isDrawn && args !== undefined && (
        <Fold icon={Braces} title="Arguments" copy={args} closed>
          <Value value={args} />
        </Fold>
      )}
      <Attachments files={files} />
      {documents.length > 0 && !running && (
        <Block title={`Documents (${documents.length})`}>
          <Parts parts={documents} />
        </Block>
      )}
      {others.length > MOST_MEMBERS ? (
        <ValueBlock title="Body" value={Object.fromEntries(others)} />
      ) : (
        others.map(shown)
      )}
      {body !== undefined && !isObject(body) && !isSpoken && <ValueBlock title="Body" value={body} />}
    </>
  );
});
