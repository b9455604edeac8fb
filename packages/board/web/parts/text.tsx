import type { VNode } from "preact";

/** What draws nothing, or reorders its neighbours, and so could hide text from a reviewer. */
export const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|[\u{E0100}-\u{E01EF}]/gu;

export function codePoint(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A stranger's text, with nothing in it unseen. */
export function Plain({ text }: { text: string }): VNode {
  const hidden = text.match(INVISIBLE);
  if (!hidden) return <>{text}</>;
  const parts = text.split(INVISIBLE).flatMap((part, index) => {
    const character = hidden[index];
    return character ? [part, <span class="invisible">{codePoint(character)}</span>] : [part];
  });
  return <>{parts}</>;
}

/** A message of the packages, which set commands in backticks. */
export function Message({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`]+)`/).map((part, index) => {
    const plain = <Plain text={part} />;
    return index % 2 === 1 ? <code>{plain}</code> : plain;
  });
  return <>{parts}</>;
}
