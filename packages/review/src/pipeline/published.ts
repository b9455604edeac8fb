import type { Withheld } from "@skillberth/registry";
import type { Offer } from "./sources.js";

export interface Published {
  /** What "all" means when installing. Vetting looks at the rest too. */
  published: Offer[];
  withheld: { offer: Offer; why: Withheld }[];
}

export async function publishedAmong(offers: readonly Offer[]): Promise<Published> {
  const sorted: Published = { published: [], withheld: [] };
  for (const offer of offers) {
    const why = await offer.withheld?.();
    if (why) sorted.withheld.push({ offer, why });
    else sorted.published.push(offer);
  }
  return sorted;
}
