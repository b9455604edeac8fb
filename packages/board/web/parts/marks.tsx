import type { VNode } from "preact";
import type { Capability, Finding } from "../../src/wire.js";
import { CAPABILITY_WORDS, SEVERITY_TONES, type Tone } from "../core/words.js";
import { Plain } from "./text.js";

/** What vetting has to say about one line. */
export interface Mark {
  line: number;
  tone: Tone;
  label: string;
  text: string;
}

export interface Marked {
  findings: Finding[];
  capabilities: Capability[];
}

export function marksIn(path: string, marked: Marked | undefined): Mark[] {
  const findings = (marked?.findings ?? []).filter(({ file }) => file === path);
  const capabilities = (marked?.capabilities ?? []).filter(({ file }) => file === path);
  return [
    ...findings.map(({ line, severity, rule, message }) => ({
      line,
      tone: SEVERITY_TONES[severity] ?? "quiet",
      label: rule,
      text: message,
    })),
    ...capabilities.map(({ line = 1, kind, value }) => ({
      line,
      tone: "info" as const,
      label: CAPABILITY_WORDS[kind] ?? kind,
      text: value,
    })),
  ];
}

export function byLine(marks: readonly Mark[]): Map<number, Mark[]> {
  return Map.groupBy(marks, ({ line }) => line);
}

export function Marks({ of }: { of: readonly Mark[] }): VNode {
  return (
    <div class="marks">
      {of.map((mark) => (
        <span key={`${mark.line} ${mark.label} ${mark.text}`} class={`mark ${mark.tone}`}>
          <b>
            <Plain text={mark.label} />
          </b>{" "}
          <Plain text={mark.text} />
        </span>
      ))}
    </div>
  );
}
