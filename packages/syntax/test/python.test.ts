import { factsOf, loadReader } from "@skillberth/syntax";
import fc from "fast-check";
import { expect, it } from "vitest";

const read = await loadReader();
const callsIn = (form) =>
  factsOf("python", form).calls.map(({ name, args }) => `${name}(${args.map(({ text }) => text)})`);

// biome-ignore format: a table
it.each([
  "if a:\n\tpass\nelif b: pass\nelse:\n\tgo('x')",
  "try: pass\nexcept* (A, B) as e: pass\nfinally: go('x')",
  "with (a as b, c as d,): go('x')",
  "async def f[T: int](a, /, *b: int, c=go('x'), **d) -> None:\n  async for e in a: await e",
  "def f(a: go('x')): ...",
  "@go('x')\nclass A(B, metaclass=C): pass",
  "match a:\n  case [B(c=1) as d, *_] | {'e': _} if go('x'): pass",
  "match = type = 1; type A = int; go('x')",
  "a = {go('x'): 1, **b}",
  "a[1:go('x'), ::2]",
  "a = [b for c, *d in e if (f := go('x')) for b in d]",
  "a = lambda b=1, *c: (yield go('x'))",
  "a = b if c is not d and e not in f else -go('x') ** 2",
  "a = f'{b!r:>{go('x')}} {{c}} {d=} \\N{DASH}'",
  'a = rf"""\\{go("x")}\n"""',
  "a = '#'; b = r'\\''; go(\n  ''  # none\n  '\\x78',\n)",
  "a = 1_0 + 0xFF + 1e-3j + .5 + \\\r\n  go('x')\r\n",
  "\uff47\uff4f('x')",
  "assert a, go('x')",
  "raise A from go('x')",
  "print go('x')",
])("finds the call in %j", (text) => {
  const form = read("python", text);
  expect(form.unread).toEqual([]);
  expect(callsIn(form)).toContain("go(x)");
});

it.each(["go('x') $", "a = 'open\ngo('x')", "f(<a>, go('x'))", "if a:\ngo('x')", "a\n  go('x')"])(
  "marks %j, and keeps its call",
  (text) => {
    const form = read("python", text);
    expect(form.unread).not.toEqual([]);
    expect(callsIn(form)).toContain("go(x)");
  },
);

it("reads a sample's prompts and shell lines", () => {
  const form = read("python", ">>> go('x')\n!ls -l\n%matplotlib inline", { isSample: true });
  expect([form.unread, callsIn(form)]).toEqual([[], ["go(x)", "os.system(ls -l)"]]);
});

it("ends on any text, and stays within its part", () => {
  const piece = fc.constantFrom(
    ...'a|f\'|\'|"""|{|}|(|)|[|]|:|\n| |\\|#|if |else|for | in |def |lambda |,|=|.|1|*|@'.split(
      "|",
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const text = `${pieces.join("")}\n`;
      const within = { from: 0, to: text.length };
      expect(read("python", `${text}outside("')]}`, { within })).toEqual(read("python", text));
    }),
    { seed: 14, numRuns: 2000 },
  );
});
