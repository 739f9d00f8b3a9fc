"use client";

import { Coins, Pencil, Plus, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactElement } from "react";
import { ActionCell, ListTable } from "@/app/_access/list-table";
import { api } from "@/app/_ui/api";
import { Button, IconButton } from "@/app/_ui/button";
import { EmptyState } from "@/app/_ui/empty-state";
import { Notice } from "@/app/_ui/notice";
import { PageBody, PageHeader, Section } from "@/app/_ui/page-header";
import { withQuery } from "@/app/_ui/paths";
import { Td } from "@/app/_ui/table";
import { useAction } from "@/app/_ui/use-action";
import type { OwnPrice, PriceList } from "@/lib/features/prices/own-prices";
import { PriceDialog, RATES } from "./price-dialog";

const rate = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 6 });

interface PriceTableProps extends Pick<PriceList, "prices" | "unused"> {
  onEdit: (price: OwnPrice) => void;
}

function PriceTable({ prices, unused, onEdit }: PriceTableProps): ReactElement {
  const router = useRouter();
  const remove = useAction(async (model: string) => {
    await api("DELETE", withQuery("/api/prices", { model }));
    router.refresh();
  });
  return (
    <>
      {remove.error && <Notice tone="bad">{remove.error}</Notice>}
      <ListTable
        label="Own prices, in US dollars for a million tokens"
        columns={["Model", ...RATES.map(({ label }) => ({ figure: label })), ""]}
        empty="No prices of your own."
      >
        {prices.map((price) => (
          <tr key={price.model}>
            <Td>
              <span className="font-medium">{price.model}</span>
              {unused.includes(price.model) && (
                <span className="block text-xs text-faint">Applies to no recent run that you can see</span>
              )}
            </Td>
            {RATES.map(({ key }) => (
              <Td key={key} numeric className={price[key] === null ? "text-faint" : undefined}>
                {rate.format(price[key] ?? price.input)}
              </Td>
            ))}
            <ActionCell>
              <div className="flex">
                <IconButton icon={Pencil} label={`Edit ${price.model}`} onClick={() => onEdit(price)} />
                <IconButton
                  icon={Trash2}
                  label={`Remove ${price.model}`}
                  disabled={remove.busy}
                  onClick={() => remove.run(price.model)}
                />
              </div>
            </ActionCell>
          </tr>
        ))}
      </ListTable>
    </>
  );
}

export function Prices({ prices, unpriced, unused }: PriceList): ReactElement {
  const [editing, setEditing] = useState<Partial<OwnPrice> | null>(null);
  return (
    <PageBody wide>
      <PageHeader
        title="Prices"
        description="Well-known models are priced from a bundled table. A price set here, for a million tokens, takes its place in earlier runs and later ones."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
            Add a price
          </Button>
        }
      />
      {prices.length > 0 ? (
        <PriceTable prices={prices} unused={unused} onEdit={setEditing} />
      ) : (
        <EmptyState icon={Coins} title="No prices of your own">
          Add one for a self-hosted or fine-tuned model, or for a rate that you have negotiated.
        </EmptyState>
      )}
      {unpriced.length > 0 && (
        <Section
          title="Models with no price"
          description="Recent runs used these, so their cost is unknown or a lower bound."
        >
          <div className="flex flex-wrap gap-2">
            {unpriced.map((model) => (
              <Button key={model} icon={Plus} onClick={() => setEditing({ model })}>
                {model}
              </Button>
            ))}
          </div>
        </Section>
      )}
      {editing && <PriceDialog price={editing} onClose={() => setEditing(null)} />}
    </PageBody>
  );
}
