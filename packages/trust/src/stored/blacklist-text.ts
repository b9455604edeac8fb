// blacklist.json is laid out for git's union merge, which keeps the lines of both sides. That may
// lose a comma, repeat a line, put one whole document after another, or run two entries together.
import {
  conflictSides,
  decodeText,
  isVastJson,
  parseDocument,
  positionsIn,
} from "@skillberth/schema";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { BLACKLIST, type BlacklistEntry, type StoredBlacklist } from "../policy/formats.js";

export type Member = [key: string, value: unknown];

/** An entry that is written on several lines, which a merge can mix with those of another. */
export interface Spread {
  members: Member[];
  line: number;
  /** It repeats a key or lacks a comma, so it was two entries for certain. */
  isFused: boolean;
}

export interface BlacklistText extends StoredBlacklist {
  entries: BlacklistEntry[];
  spread: Map<BlacklistEntry, Spread>;
}

/** One entry to a line. */
export function formatBlacklist({ entries = [], ...head }: StoredBlacklist): string {
  const member = ([key, value]: Member): string => `"${key}": ${JSON.stringify(value)}`;
  const lines = entries.map((entry, index) => {
    const members = Object.entries(entry).filter(([, value]) => value !== undefined);
    return `    { ${members.map(member).join(", ")} }${index < entries.length - 1 ? "," : ""}`;
  });
  const opening = Object.entries({ ...head, formatVersion: 1 }).map((one) => `  ${member(one)},`);
  return ["{", ...opening, '  "entries": [', ...lines, "  ]", "}", ""].join("\n");
}

/** Every entry of every side of a merge. Any other damage is thrown, as for all documents. */
export function parseBlacklist(content: Uint8Array, label: string): BlacklistText {
  const { text } = decodeText(content);
  const sides = conflictSides(text);
  const documents = sides ? [sides.ours, sides.theirs] : [text];
  const parts = documents.flatMap((side) => parseSide(side, label));
  return {
    ...parts[0],
    entries: parts.flatMap(({ entries }) => entries),
    spread: new Map(parts.flatMap(({ spread }) => [...spread])),
  };
}

function parseSide(text: string, label: string): BlacklistText[] {
  const strictly = (): BlacklistText[] => [
    { entries: [], ...parseDocument(BLACKLIST, text, label), spread: new Map() },
  ];
  // Mending a merge takes a syntax tree.
  if (isVastJson(text)) return strictly();
  // As a list, so that a second document is only one more missing comma.
  const listed = `[${text}]`;
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, disallowComments: true };
  const roots = parseTree(listed, errors, options)?.children ?? [];
  const startsLine = (offset: number): boolean =>
    listed.slice(listed.lastIndexOf("\n", offset) + 1, offset).trim() === "";
  const isSeam = ({ error, offset }: ParseError): boolean =>
    printParseErrorCode(error) === "CommaExpected" && startsLine(offset);
  const isMergeable = (root: Node): boolean =>
    [root, ...entryNodesOf(root)].every(
      (node) =>
        node.type === "object" && repeatedIn(node).every(({ offset }) => startsLine(offset)),
    );
  if (roots.length === 0 || !errors.every(isSeam) || !roots.every(isMergeable)) return strictly();

  const positionOf = positionsIn(listed);
  return roots.map((root) => {
    const spread = new Map<BlacklistEntry, Spread>();
    const entries = entryNodesOf(root).map((node) => {
      const [members, end] = [membersOf(node), node.offset + node.length];
      const entry: BlacklistEntry = Object.fromEntries(members);
      if (!listed.slice(node.offset, end).includes("\n")) return entry;
      const hasSeam = errors.some(({ offset }) => offset > node.offset && offset < end);
      const isFused = hasSeam || repeatedIn(node).length > 0;
      spread.set(entry, { members, line: positionOf(node.offset).line, isFused });
      return entry;
    });
    const head = membersOf(root).filter(
      ([key, value]) => key !== "entries" || !Array.isArray(value),
    );
    const document = { entries, ...Object.fromEntries(head) };
    return { ...parseDocument(BLACKLIST, JSON.stringify(document), label), entries, spread };
  });
}

function entryNodesOf(root: Node): Node[] {
  return (root.children ?? []).flatMap(({ children: [key, list] = [] }) =>
    key?.value === "entries" && list?.type === "array" ? (list.children ?? []) : [],
  );
}

function repeatedIn({ children = [] }: Node): Node[] {
  const seen = new Set<unknown>();
  return children.filter(
    ({ children: [key] = [] }) => seen.has(key?.value) || !seen.add(key?.value),
  );
}

/** Nothing in the format lies deeper, so a list or object here only has to keep its type. */
function membersOf({ children = [] }: Node): Member[] {
  return children.map((property) => {
    const [key, { type, value }] = property.children as [Node, Node];
    return [key.value, type === "array" ? [] : type === "object" ? {} : value];
  });
}
