import type { VNode } from "preact";
import type { Glimpse } from "../../src/wire.js";
import { capitalised, count } from "../core/words.js";
import { Notice, PageHead } from "../parts/states.js";
import { What } from "./skill-table.js";

/** The first screen of a large library that has no index yet. It claims no state and no trust. */
export function GlimpsePage({ rows, total }: Glimpse): VNode {
  return (
    <>
      <PageHead
        title="Library"
        lead="Every skill of this project, its agents and your home folder."
      />
      <Notice tone="info">
        Reading {count(total, "skill")} for the first time. Trust, status and search follow when
        that is done.
      </Notice>
      <div class="card" aria-busy="true">
        <table class="skills">
          <thead>
            <tr>
              <th>{count(total, "skill")}</th>
              <th class="type">Type</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                <What {...row} id={row.name} />
                <td class="type">{capitalised(row.type)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
