// Where a run's caps stop it.

import type { ModelRequest } from "@wavework/sdk";
import { type Account, NOTHING } from "./account.ts";
import type { Gateway } from "./gateway.ts";
import { type Reservation, type ReserveOptions, reserve } from "./reserve.ts";

/** Reserves a request's worst case, or halts the run if the caps cannot cover it. */
export async function reserveBudget(
  { control, slots }: Gateway,
  account: Account,
  request: ModelRequest,
  options: Omit<ReserveOptions, "sharedBy">,
): Promise<Reservation> {
  control.proceed();
  const reservation = await reserve(account, request, { ...options, sharedBy: Math.max(1, slots.taken()) });
  if (reservation) return reservation;

  const { tokens, cost } = account.caps;
  const caps = [tokens < Infinity && `${tokens} tokens (--tokens)`, cost < Infinity && `$${cost} (--cost-usd)`];
  throw control.halt(
    "stopped",
    `out of budget: the next call could cross the cap of ${caps.filter(Boolean).join(" or ")}`,
  );
}

/** Charges money that was spent with no reservation, and halts the run if that uses up the cap. */
export async function chargeOutside({ control }: Gateway, account: Account, cost: number): Promise<void> {
  // An account tells its holds apart by identity, so each needs an object of its own.
  const held = { ...NOTHING };
  if (await account.hold(held)) await account.settle(held, { tokens: 0, cost });
  const left = await account.left();
  if (left.cost <= 0) control.halt("stopped", `out of budget: the cap of $${account.caps.cost} (--cost-usd) is spent`);
}
