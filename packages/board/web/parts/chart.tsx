import type { VNode } from "preact";
import type { DayOfUse } from "../../src/wire.js";
import { count } from "../core/words.js";

const DAYS = 60;
const DAY_MS = 86_400_000;

export function UsageChart({ usage }: { usage: DayOfUse[] }): VNode {
  const loadsOn = new Map(usage.map(({ day, loads }) => [day, loads]));
  const days = Array.from({ length: DAYS }, (_, index) => {
    const date = new Date(Date.now() - (DAYS - 1 - index) * DAY_MS);
    const label = date.toLocaleDateString("en-GB", {
      day: "numeric",
      month: "short",
      timeZone: "UTC",
    });
    return { label, loads: loadsOn.get(date.toISOString().slice(0, 10)) ?? 0 };
  });
  const most = Math.max(1, ...days.map(({ loads }) => loads));
  const total = days.reduce((sum, { loads }) => sum + loads, 0);
  const summary = `${count(total, "use")} in ${DAYS} days`;
  return (
    <figure class="chart">
      <div class="bars" role="img" aria-label={summary}>
        {days.map(({ label, loads }) => (
          <span key={label} title={`${label}: ${count(loads, "use")}`}>
            <i class={loads > 0 ? "used" : ""} style={{ height: `${(100 * loads) / most}%` }} />
          </span>
        ))}
      </div>
      <figcaption>
        <span>{days[0]?.label}</span>
        <span>{summary}</span>
        <span>Today</span>
      </figcaption>
    </figure>
  );
}
