import { planDisable, planEnable, planPin } from "@skillberth/install";
import { carryOut, optionsFrom, type PlanFlags } from "../cli/carry-out.js";
import type { Context, Outcome } from "../cli/command.js";

interface Input extends PlanFlags {
  names: string[];
}

export function pin({ names, reason, ...flags }: Input, context: Context): Promise<Outcome> {
  return carryOut(context, () => planPin(names, { reason }, optionsFrom(flags, context)));
}

export function unpin({ names, ...flags }: Input, context: Context): Promise<Outcome> {
  return carryOut(context, () => planPin(names, null, optionsFrom(flags, context)));
}

export function disable({ names, ...flags }: Input, context: Context): Promise<Outcome> {
  return carryOut(context, () => planDisable(names, optionsFrom(flags, context)));
}

export function enable({ names, ...flags }: Input, context: Context): Promise<Outcome> {
  return carryOut(context, () => planEnable(names, optionsFrom(flags, context)));
}
