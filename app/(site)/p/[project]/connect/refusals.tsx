import type { ReactElement } from "react";
import { ListTable } from "@/app/_access/list-table";
import { Badge } from "@/app/_ui/badge";
import { formatCount } from "@/app/_ui/format";
import { Section } from "@/app/_ui/page-header";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import type { ConnectionView } from "@/lib/features/connect/connection";

const PROTOCOLS: Readonly<Record<string, string>> = {
  otlp: "OpenTelemetry",
  langsmith: "LangSmith",
  proviras: "Proviras",
  runglass: "Runglass",
};

export function Refusals({ refusals }: Pick<ConnectionView, "refusals">): ReactElement {
  const description =
    refusals.length === 0
      ? "None in the last week. Most clients swallow a refusal, so look here if a run does not arrive."
      : "Each cause seen in the last week. Most clients swallow a refusal and go on.";
  return (
    <Section title="Refused requests" description={description}>
      {refusals.length > 0 && (
        <ListTable
          label="Refused requests"
          columns={["Cause", "Protocol", { figure: "Times" }, "Last seen"]}
          empty="None."
        >
          {refusals.map(({ source, code, message, count, last_at: lastAt, keyless }) => (
            <tr key={`${source} ${code} ${keyless}`}>
              <Td className="min-w-72 py-2 wrap-anywhere">
                {message} {keyless && <Badge tone="warn">Project unknown</Badge>}
              </Td>
              <Td>{PROTOCOLS[source] ?? source}</Td>
              <Td numeric>{formatCount(count)}</Td>
              <Td className="whitespace-nowrap text-muted">
                <Time at={lastAt} />
              </Td>
            </tr>
          ))}
        </ListTable>
      )}
    </Section>
  );
}
