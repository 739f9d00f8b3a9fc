"use client";

import { useState, type ReactElement } from "react";
import type { ConnectionView } from "@/lib/features/connect/connection";
import { Agents } from "./agents";
import { Arrival } from "./arrival";
import { Refusals } from "./refusals";
import { Setup } from "./setup";
import { useConnection } from "./use-connection";

interface ConnectProps {
  project: string;
  url: string;
  isAdmin: boolean;
  initial: ConnectionView;
}

export function Connect({ project, url, isAdmin, initial }: ConnectProps): ReactElement {
  const [keyId, setKeyId] = useState<string | null>(null);
  const { connection, error, refresh } = useConnection(project, initial, keyId);
  return (
    <>
      <Setup project={project} url={url} isAdmin={isAdmin} onKey={setKeyId} />
      <Arrival
        connection={connection}
        before={keyId === null ? initial.latest : null}
        hasKey={keyId !== null}
        error={error}
      />
      <Refusals refusals={connection.refusals} />
      {connection.agents.length > 0 && <Agents project={project} agents={connection.agents} onRenamed={refresh} />}
    </>
  );
}
