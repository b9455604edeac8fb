// Lays out a library of a given size, from generated skills or from a folder of real ones.
import { join } from "node:path";
import { createFile, findSkills, folderSource, writeFiles } from "@skillberth/bundle";
import { editHeader, nameProblem, SkillberthError, writeHeader } from "@skillberth/schema";

const WORDS = `deploy review database report invoice cluster schema release budget customer pipeline
search migrate backup monitor alert ticket roadmap dataset model metric contract summary audit
the a of to and with when before after each every check write read compare explain`.split(/\s+/);

/** Seeded, so that every run measures the same bytes. */
function randomFrom(seed) {
  let state = seed * 7919 + 1;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** Shaped like public skills: mostly a few small files, and now and then many or a large one. */
function generatedSkill(index) {
  const random = randomFrom(index);
  const words = (count) =>
    Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(" ");
  const section = () =>
    `## ${words(3)}\n\n${words(90)}.\n\n- \`${words(1)}.json\` ${words(12)}\n\n\`\`\`sh\ngit log --grep ${words(1)} | head -${random(50) + 1}\n\`\`\`\n`;
  const page = (sections) => Array.from({ length: sections }, section).join("\n");

  const name = `${WORDS[random(24)]}-${index}`;
  const references = Array.from(
    { length: index % 20 === 0 ? 30 : random(4) },
    (_, at) => `references/${at}.md`,
  );
  const header = writeHeader({ name, description: `${words(25)}.`, version: "1.0.0" }, "spec");
  const links = references.map((path) => `- [${words(2)}](${path})\n`).join("");
  const files = [
    createFile("SKILL.md", `${header}\n${page(4 + random(12))}\n${links}`),
    ...references.map((path) => createFile(path, page(2 + random(16)))),
  ];
  if (index % 3 === 0) {
    const steps = Array.from(
      { length: 40 },
      (_, at) =>
        `def step_${at}(rows):\n    """${words(8)}"""\n    return sorted(rows)[:${random(99)}]\n`,
    );
    files.push(
      createFile(
        "scripts/run.py",
        `import os\n\nLEVEL = os.environ["LEVEL"]\n\n${steps.join("\n")}`,
        true,
      ),
    );
  }
  if (index % 50 === 0)
    files.push(
      createFile(
        "assets/data.bin",
        Buffer.from(Array.from({ length: 200_000 }, () => random(256))),
      ),
    );
  return { name, files };
}

/** Real skills, spread evenly over the folder. Past their number they repeat under new names. */
function* realSkills(folder, count) {
  const found = findSkills(folderSource(folder)).skills.filter(
    ({ name, header }) => header.description && !nameProblem(name, { ascii: true }),
  );
  if (found.length === 0) throw new Error(`There are no skills in ${folder}.`);
  const taken = new Set();
  for (let index = 0; taken.size < count; index++) {
    const at =
      count < found.length && index < count
        ? Math.floor((index * found.length) / count)
        : index % found.length;
    const skill = found[at];
    const name = taken.has(skill.name)
      ? `${skill.name.slice(0, 56).replace(/-$/, "")}-${index}`
      : skill.name;
    try {
      const rename = (file) =>
        file.path === "SKILL.md" && name !== skill.name
          ? createFile(file.path, editHeader(file.bytes, { set: { name } }))
          : file;
      const files = skill.load().tree.files.map(rename);
      taken.add(name);
      yield { name, files };
    } catch (error) {
      if (!(error instanceof SkillberthError) || index > count + found.length * 2) throw error;
    }
  }
}

function* generatedSkills(count) {
  for (let index = 1; index <= count; index++) yield generatedSkill(index);
}

/** One skill with this many files, which are those of the generated skills. */
export function layOutLarge(destination, count) {
  const files = [generatedSkill(1).files[0]];
  for (let index = 0; files.length < count; index++) {
    const more = generatedSkill(index).files.slice(1);
    files.push(...more.map((file) => ({ ...file, path: `part-${index}/${file.path}` })));
  }
  writeFiles(files.slice(0, count), destination);
}

export function layOut(destination, count, folder) {
  const totals = { files: 0, bytes: 0 };
  for (const { name, files } of folder ? realSkills(folder, count) : generatedSkills(count)) {
    writeFiles(files, join(destination, name));
    totals.files += files.length;
    for (const { bytes } of files) totals.bytes += bytes.length;
  }
  return totals;
}
