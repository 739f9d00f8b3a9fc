import type { ReactElement } from "react";
import { ListTable } from "@/app/_access/list-table";
import { Badge } from "@/app/_ui/badge";
import { formatCount, plural } from "@/app/_ui/format";
import { LoadFailed } from "@/app/_ui/load-failed";
import { Td } from "@/app/_ui/table";
import { Time } from "@/app/_ui/time";
import { useRead } from "@/app/_ui/use-read";
import type { AlertKind } from "@/lib/features/alerts/kinds";
import type { DeliveryPage, DeliveryView } from "@/lib/features/alerts/view";

const REFRESH_MS = 3000;

const SUBJECTS: Record<AlertKind, string> = {
  new_problem: "problem",
  failure_rate: "rise",
  daily_cost: "day",
  waiting: "run",
  stalled: "run",
  view: "run",
};

const STATES = {
  pending: { tone: "warn", label: "Being tried" },
  delivered: { tone: "good", label: "Delivered" },
  failed: { tone: "bad", label: "Failed" },
  dropped: { tone: "neutral", label: "Dropped" },
} as const;

export function DeliveryState({ delivery }: { delivery: DeliveryView }): ReactElement {
  const { state, error, next_attempt_at: nextAt } = delivery;
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2">
      <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
      {error !== null && (
        <span className="text-xs text-muted">
          {error}
          {nextAt !== null && (
            <>
              {" "}
              Next try on <Time at={nextAt} format="short" />.
            </>
          )}
        </span>
      )}
    </span>
  );
}

export function Deliveries({ path, when }: { path: string; when: AlertKind }): ReactElement | null {
  const { value, error, retry } = useRead<DeliveryPage>(`${path}/deliveries`, REFRESH_MS);
  if (error !== null) return <LoadFailed error={error} retry={retry} />;
  if (value === undefined) return null;
  return (
    <ListTable
      label="Messages"
      columns={["Time", "About", { figure: "Attempts" }, "Result"]}
      empty="It has sent nothing yet."
    >
      {value.deliveries.map((delivery) => (
        <tr key={delivery.id}>
          <Td>
            <Time at={delivery.created_at} format="short" />
          </Td>
          <Td className="whitespace-nowrap">{delivery.test ? "A test" : plural(delivery.count, SUBJECTS[when])}</Td>
          <Td numeric>{formatCount(delivery.attempts)}</Td>
          <Td className="py-1.5">
            <DeliveryState delivery={delivery} />
          </Td>
        </tr>
      ))}
    </ListTable>
  );
}
