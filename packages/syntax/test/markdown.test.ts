import { scanMarkdown } from "@skillberth/syntax";
import { expect, it } from "vitest";

it.each([
  ["emphasis", "*a ", "*"],
  ["images", "![", "](b.png)"],
])("finds links and code after %s nested thousands deep", (_, opening, closing) => {
  const nested = `${opening.repeat(12_000)}a${closing.repeat(12_000)} \`run\``;
  const { links, codeSpans } = scanMarkdown(`${nested}\n\nSee *[this](after.md)*.`);
  expect(links.at(-1).text).toBe("after.md");
  expect(codeSpans.map(({ text }) => text)).toEqual(["run"]);
});
