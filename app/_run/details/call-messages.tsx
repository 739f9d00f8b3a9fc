import { useMemo, useState, type ReactElement, type ReactNode } from "react";
import { plural } from "@/app/_ui/format";
import { splitHistory } from "@/lib/outline/conversation/history";
import type { Message } from "@/lib/outline/conversation/message";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { Divider } from "../content/block";
import { MoreButton } from "../content/long-text";
import { Messages } from "../content/messages";
import { HistoryEdits } from "./history-edits";

interface CallMessagesProps {
  request: readonly Message[];
  /** False while there is none. */
  reply: ReactNode;
  call?: TreeNode;
}

/** A first call reads from top to bottom. A later one begins with its reply, and keeps its history folded. */
export function CallMessages({ request, reply, call }: CallMessagesProps): ReactElement {
  const { history, fresh } = useMemo(() => splitHistory(request), [request]);
  const [open, setOpen] = useState(false);
  if (history.length === 0) {
    return (
      <>
        <Messages messages={request} />
        {request.length > 0 && reply && <Divider>Response</Divider>}
        {reply}
      </>
    );
  }
  return (
    <>
      {reply}
      {fresh.length > 0 && <Divider>New since the reply before</Divider>}
      <Messages messages={fresh} />
      {call?.step.kind === "model" && <HistoryEdits call={call} request={request} />}
      <Divider>
        <MoreButton onClick={() => setOpen(!open)}>
          {`${open ? "Hide" : "Show"} the history (${plural(history.length, "message")})`}
        </MoreButton>
      </Divider>
      {open && <Messages messages={history} last={20} />}
    </>
  );
}
