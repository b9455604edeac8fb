import { type Extent, extentAt, type Form } from "../form.js";
import type { Parse } from "../grammar.js";
import type { Lower } from "./lowering.js";

/** Code that is put together from pieces of a file, such as a notebook's cell from its strings. */
export class Excerpt {
  #text = "";
  readonly #pieces: (Extent & { origin: Extent })[] = [];

  /** `origin` is where the piece is written, in whatever spelling. */
  add(text: string, { from, to }: Extent): this {
    const start = this.#text.length;
    if (text !== "")
      this.#pieces.push({ from: start, to: start + text.length, origin: { from, to } });
    this.#text += text;
    return this;
  }

  /** Positions in the form count in the file. */
  lower(lower: Lower, parse: Parse, isSample: boolean): Form {
    const text = this.#text;
    const form = lower({ text, within: { from: 0, to: text.length }, isSample }, parse);
    // Nodes may be shared, and are kept off the stack since they may be deep.
    const parts = new Set<object>([form]);
    for (const part of parts) {
      for (const inner of Object.values(part))
        if (typeof inner === "object" && inner) parts.add(inner);
      if ("from" in part) this.#move(part as Extent);
    }
    return form;
  }

  #move(extent: Extent): void {
    const from = this.#inFile(extent.from);
    extent.to = extent.to > extent.from ? this.#inFile(extent.to - 1) + 1 : from;
    extent.from = from;
  }

  #inFile(at: number): number {
    const piece = extentAt(this.#pieces, at) ?? this.#pieces.at(-1);
    if (!piece) return 0;
    const { from, to } = piece.origin;
    return from + Math.max(0, Math.min(at - piece.from, to - from - 1));
  }
}

/** The forms of a file's parts, as one. */
export function combined(forms: readonly Form[]): Form {
  const inOrder = (extents: Extent[]): Extent[] => extents.sort((a, b) => a.from - b.from);
  return {
    body: forms.flatMap(({ body }) => body),
    quoted: inOrder(forms.flatMap(({ quoted }) => quoted)),
    unread: inOrder(forms.flatMap(({ unread }) => unread)),
  };
}

export function unreadForm({ from, to }: Extent): Form {
  return { body: [], quoted: [], unread: [{ from, to }] };
}
