// The parts of a decision's form that one skill and a group share.
import type { VNode } from "preact";
import type { Finding } from "../../../src/wire.js";
import { count } from "../../core/words.js";
import { Choice } from "../../parts/dialog.js";
import { Message, Plain } from "../../parts/text.js";

export function Reason({ placeholder }: { placeholder: string }): VNode {
  return (
    <label class="field">
      Reason
      <textarea name="reason" required rows={3} placeholder={placeholder} />
    </label>
  );
}

export function ApprovalFields({ toAccept }: { toAccept: readonly Finding[] }): VNode {
  return (
    <>
      <Reason placeholder="What you checked, and why it is safe" />
      {toAccept.length > 0 && (
        <fieldset>
          <legend>Blocking findings that you accept</legend>
          {[...Map.groupBy(toAccept, ({ rule }) => rule)].map(([rule, findings]) => (
            <Acceptance key={rule} rule={rule} findings={findings} />
          ))}
        </fieldset>
      )}
      <label class="field">
        Last day that it counts (optional)
        <input type="date" name="expires" />
      </label>
    </>
  );
}

/** A rule is accepted whole, so its box stands over all that it found. */
function Acceptance({ rule, findings }: { rule: string; findings: Finding[] }): VNode {
  return (
    <div class="acceptance">
      <Choice type="checkbox" name="accept" value={rule} required>
        <Plain text={`${rule}: ${count(findings.length, "finding")}`} />
      </Choice>
      <ul>
        {findings.map(({ file, line, message, excerpt }) => (
          <li key={`${file} ${line}`}>
            <span class="where">
              <Plain text={`${file}:${line}`} />
            </span>{" "}
            <Message text={message} />
            <pre>
              <Plain text={excerpt} />
            </pre>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Fields that may be given several times are lists. */
export function fieldsOf(form: FormData): object {
  const lists = ["accept", "agents", "digests"].map((name) => [name, form.getAll(name)]);
  return Object.fromEntries([...form, ...lists]);
}
