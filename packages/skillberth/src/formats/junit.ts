import { plainText } from "./plain.js";

export interface TestCase {
  name: string;
  seconds: number;
  /** A `failure` is an answer; an `error` is the lack of one. */
  fault: { kind: "failure" | "error"; message: string } | null;
  output: string;
}

export interface TestSuite {
  name: string;
  properties: Record<string, string>;
  cases: TestCase[];
}

export function toJunit({ name, properties, cases }: TestSuite): string {
  const count = (kind: string): number => cases.filter(({ fault }) => fault?.kind === kind).length;
  const totals = attributes({
    name,
    tests: cases.length,
    failures: count("failure"),
    errors: count("error"),
    time: cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    "    <properties>",
    ...Object.entries(properties).map(
      ([name, value]) => `      <property ${attributes({ name, value })}/>`,
    ),
    "    </properties>",
    ...cases.flatMap((one) => caseLines(one, name)),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n");
}

function caseLines({ name, seconds, fault, output }: TestCase, classname: string): string[] {
  const inner = fault
    ? `<${fault.kind} ${attributes({ message: fault.message })}>${escaped(output)}</${fault.kind}>`
    : `<system-out>${escaped(output)}</system-out>`;
  return [
    `    <testcase ${attributes({ classname, name, time: seconds.toFixed(3) })}>`,
    `      ${inner}`,
    "    </testcase>",
  ];
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([key, value]) => `${key}="${escaped(String(value))}"`)
    .join(" ");
}

/** XML cannot hold control characters, half a pair of surrogates or U+FFFF, even as references. */
function escaped(text: string): string {
  return plainText(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
