/** What parsers and path checks tend to trip over. */
const TOKENS = [
  ...["../", "../../", "..\\", "/", "\0", "\n", "\r", "\t", "\uFEFF", "\u202e", ".git/", "C:", "é"],
  ...["---", ": ", "- ", "&a ", "*a", "!!x ", "? ", ..."|>#\"'[]{},"],
  ...["__proto__", "constructor", "null", "-1", "1e999", "99999999999999999999", "%2e%2e/", "%"],
];
const VALUES = [
  null,
  true,
  -1,
  0.5,
  2 ** 53,
  "",
  [],
  {},
  [null],
  { a: {} },
  { toString: 1 },
  "x".repeat(300),
  ...TOKENS,
];

/** `random(n)` gives a whole number below n. The same seed gives the same sequence. */
export function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % Math.max(below, 1);
  };
}

export function pick(random, items) {
  return items[random(items.length)];
}

export function mutateBytes(random, original) {
  let bytes = Buffer.from(original);
  for (let round = random(3); round >= 0; round--) {
    const at = random(bytes.length);
    const end = Math.min(bytes.length, at + 1 + random(16));
    const token = Buffer.from(pick(random, TOKENS));
    const splice = (middle, resume) =>
      Buffer.concat([bytes.subarray(0, at), middle, bytes.subarray(resume)]);
    bytes = pick(random, [
      () => splice(Buffer.of(bytes[at] ^ (1 << random(8))), at + 1),
      () => splice(Buffer.alloc(pick(random, [2, 4, 8]), pick(random, [0, 0xff])), at + 4),
      () => splice(Buffer.alloc(4, pick(random, [0, 0x7f, 0xff])), at + 4),
      () => splice(token, at),
      () => splice(Buffer.alloc(0), end),
      () => splice(Buffer.concat(Array(2 + random(40)).fill(bytes.subarray(at, end))), end),
      () => bytes.subarray(0, at),
      // Everywhere at once, so that a name stays the same in both of a ZIP's headers.
      () => {
        const [text, piece] = [bytes, bytes.subarray(at, at + token.length)].map((part) =>
          part.toString("latin1"),
        );
        return Buffer.from(text.replaceAll(piece, token.toString("latin1")), "latin1");
      },
    ])();
  }
  return bytes;
}

/** How many cases of JSON there are to one with a very long list. `--long` makes it all of them. */
export const rarity = { ofLongLists: 1000 };

/** Grows one list or object, mostly by small faulty items, and sometimes only a lenient parser reads it. */
function lengthened(random, document, holders) {
  const holder = pick(random, holders);
  const [sound] = Object.values(holder);
  const [item, count] = pick(random, [
    ...[null, 0, "x", {}, []].map((value) => [value, 1_000_000]),
    [{ a: 1 }, 500_000],
    [sound ?? null, 500],
  ]);
  if (Array.isArray(holder)) for (let at = 0; at < count; at++) holder.push(item);
  else for (let at = 0; at < count / 5; at++) holder[`k${at}`] = item;
  const text = JSON.stringify(document);
  return Buffer.from(random(3) === 0 ? text.replace(/}$/, ",}") : text);
}

/** Mostly keeps the syntax and changes a value, so that cases get past the JSON parser. */
export function mutateJson(random, original) {
  const isLong = random(rarity.ofLongLists) === 0;
  if (!isLong && random(4) === 0) return mutateBytes(random, original);
  const document = JSON.parse(original);
  const places = [];
  const collect = (holder) => {
    for (const [key, value] of Object.entries(holder)) {
      places.push([holder, key]);
      if (value && typeof value === "object") collect(value);
    }
  };
  collect(document);
  if (isLong) return lengthened(random, document, [...new Set(places.map(([holder]) => holder))]);
  const [holder, key] = pick(random, places);
  const value = holder[key];
  pick(random, [
    () => delete holder[key],
    () => Object.assign(holder, { [key]: pick(random, VALUES) }),
    () => Object.assign(holder, { [key]: mutateText(random, String(value)) }),
    // A list is given no new key, since a large number would pad it with billions of items.
    () =>
      Array.isArray(holder)
        ? holder.push(value)
        : Object.defineProperty(holder, mutateText(random, key), { value, enumerable: true }),
  ])();
  return Buffer.from(JSON.stringify(document));
}

export function mutateText(random, text) {
  return random(2) === 0
    ? pick(random, TOKENS) + text
    : mutateBytes(random, Buffer.from(text)).toString();
}

/** What opens, closes, nests or continues something in one of the languages. */
const SYNTAX = [
  ..."()[]{}\"'`\\$#@*-+~!.,:;=<>|&%\n\t ",
  ...['"""', 'f"{', "$(", "${", "<<A\n", "\\\n", "\n  ", "\r", "\f", "\0", "😀", "\\U99999999"],
  ...["lambda:", "not ", "await ", "if a else ", "a.", "a=", "a+", "()", "[0]", "\n```", "> "],
];

/** Also moves pieces about, and repeats one until nesting or a long chain would fill the stack. */
export function mutateCode(random, original) {
  let text = original;
  for (let round = random(4); round >= 0; round--) {
    const [at, from] = [random(text.length), random(text.length)];
    const piece = random(2) === 0 ? pick(random, SYNTAX) : text.slice(from, from + 1 + random(24));
    const times = random(25) === 0 ? pick(random, [30, 300, 5000]) : 1;
    const resume = pick(random, [at, at, at, at + random(16), text.indexOf("\n", at) + 1]);
    text = text.slice(0, at) + piece.repeat(times) + text.slice(Math.max(at, resume));
  }
  return random(10) === 0 ? text.slice(0, random(text.length)) : text;
}
