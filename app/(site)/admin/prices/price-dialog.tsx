import { useRouter } from "next/navigation";
import type { FormEvent, ReactElement } from "react";
import { amountIn } from "@/app/_ui/amount";
import { AmountInput } from "@/app/_ui/amount-input";
import { api } from "@/app/_ui/api";
import { Button } from "@/app/_ui/button";
import { Dialog, DialogActions } from "@/app/_ui/dialog";
import { Field, Input } from "@/app/_ui/field";
import { Notice } from "@/app/_ui/notice";
import { useAction } from "@/app/_ui/use-action";
import type { OwnPrice } from "@/lib/features/prices/own-prices";

export const RATES = [
  { key: "input", label: "Input", required: true },
  { key: "output", label: "Output", required: true },
  { key: "cache_read", label: "Cache read", required: false },
  { key: "cache_write", label: "Cache write", required: false },
] as const;

export function PriceDialog({ price, onClose }: { price: Partial<OwnPrice>; onClose: () => void }): ReactElement {
  const router = useRouter();
  const save = useAction(async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const rates = RATES.map(({ key }) => [key, amountIn(String(form.get(key)))]);
    await api("PUT", "/api/prices", { model: form.get("model"), ...Object.fromEntries(rates) });
    router.refresh();
    onClose();
  });

  return (
    <Dialog open onOpenChange={onClose} title="Set a price" description="In US dollars for a million tokens.">
      <form onSubmit={save.run}>
        <div className="grid grid-cols-2 gap-3">
          <Field
            label="Model"
            hint="As a run’s model calls show it. Without the date at its end, the price is for every date."
            className="col-span-2"
          >
            <Input name="model" required defaultValue={price.model} readOnly={price.model !== undefined} />
          </Field>
          {RATES.map(({ key, label, required }) => (
            <Field key={key} label={label}>
              <AmountInput
                name={key}
                required={required}
                placeholder={required ? undefined : "As input"}
                defaultValue={price[key] ?? undefined}
              />
            </Field>
          ))}
          {save.error && (
            <Notice tone="bad" className="col-span-2">
              {save.error}
            </Notice>
          )}
        </div>
        <DialogActions>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
