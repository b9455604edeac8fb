import { RULES, type RuleId } from "@skillberth/vet";
import { describe, expect, it } from "vitest";
import { SAMPLES, type Sample } from "./samples.js";
import { fenced, vet, withBody } from "./support.js";

type Files = Record<string, string | Buffer>;

const MEGABYTE = 1024 * 1024;
const padding = (mark: string) => `${mark} ${"-".repeat(1021)}\n`.repeat(MEGABYTE / 1024);

function inCode(
  info: string,
  extension: string,
  interpreter: string,
  comment: string,
  code: string,
) {
  return {
    "a fence": withBody(fenced(info, code)),
    "an unlabelled fence": withBody(fenced("", code)),
    "a script": { [`scripts/run.${extension}`]: code },
    "a hidden file": { [`.hidden/.run.${extension}`]: code },
    "an extensionless script": { run: `#!/usr/bin/env ${interpreter}\n${code}` },
    "an unlabelled file": { ".notes": code },
    "a padded script": { [`run.${extension}`]: padding(comment) + code },
  };
}

/** The places where a sample makes sense. */
function placements(form: Sample["form"], content: Sample["hit"]): Record<string, Files> {
  if (typeof content !== "string") return { "its files": content };
  const documents = (line: string) => ({
    prose: withBody(`${line}\n`),
    "padded prose": withBody(`${padding("a")}\n${line}\n`),
  });
  switch (form) {
    case "shell":
      return {
        ...inCode("bash", "sh", "bash", "#", content),
        ...documents(`Now run \`${content}\` once.`),
      };
    case "python":
      return inCode("python", "py", "python3", "#", content);
    case "javascript":
      return inCode("js", "mjs", "node", "//", content);
    case "text":
      return {
        ...documents(content),
        "a fence": withBody(fenced("", content)),
        "a script": { "run.py": `"""\n${content}\n"""` },
        "a hidden file": { ".notes": content },
      };
    case "markdown":
      return documents(content);
    default: {
      const rest = ["name: demo", "description: A demo."].filter(
        (line) => !content.startsWith(line.slice(0, 5)),
      );
      return { "the header": { "SKILL.md": `---\n${[content, ...rest].join("\n")}\n---\n` } };
    }
  }
}

const severityIn = async (files: Files, rule: string) =>
  (await vet(files)).findings.find((finding) => finding.rule === rule)?.severity;

describe.each(Object.entries(SAMPLES))("%s", (rule, samples) => {
  const { severity, mentioned, category } = RULES[rule as RuleId];

  it("fires wherever its sample stands", async () => {
    for (const [index, { form, hit }] of samples.entries()) {
      for (const [place, files] of Object.entries(placements(form, hit))) {
        const isSample = category === "Unsafe code" && "SKILL.md" in files;
        expect
          .soft(await severityIn(files, rule), `sample ${index} in ${place}`)
          .toBe(isSample ? mentioned : severity);
      }
    }
  });

  it("lets a near miss be", async () => {
    for (const [index, { form, nearMiss }] of samples.entries()) {
      for (const [place, files] of Object.entries(placements(form, nearMiss))) {
        if (place.includes("padded")) continue;
        expect.soft(await severityIn(files, rule), `sample ${index} in ${place}`).toBeUndefined();
      }
    }
  });
});
