import type { ComponentProps, ReactElement } from "react";
import { amountFault } from "./amount";
import { Input } from "./field";

/** Read it with `amountIn`. A browser's number field drops a comma that its language does not use, so 0,5 becomes 5. */
export function AmountInput({ max, ...rest }: ComponentProps<"input"> & { max?: number }): ReactElement {
  return (
    <Input
      inputMode="decimal"
      autoComplete="off"
      {...rest}
      onChange={({ target }) => target.setCustomValidity(amountFault(target.value, target.required, max))}
    />
  );
}
