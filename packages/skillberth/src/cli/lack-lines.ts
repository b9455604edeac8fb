import type { Checkup } from "@skillberth/library";
import { oneLine, style } from "./terminal.js";

const KINDS = {
  program: "programs",
  pypi: "Python packages",
  npm: "npm packages",
  variable: "variables",
};

/** What skills need and this machine does not have. No install command is given: a name is a guess. */
export function lackLines({ skills, unchecked }: Checkup["lacks"]): string[] {
  const lines = skills.flatMap(({ name, missing }) => [
    `  ${style.bold(oneLine(name))}`,
    ...Object.entries(KINDS).flatMap(([wanted, label]) => {
      const names = missing
        .filter(({ kind }) => kind === wanted)
        .map((need) => (need.declared ? `${need.name} (declared)` : need.name));
      return names.length > 0 ? `    ${label}: ${oneLine(names.join(", "))}` : [];
    }),
  ]);
  const title = "This machine lacks what these skills use, as far as reading them tells:";
  return [
    ...(lines.length > 0 ? ["", title, ...lines] : []),
    ...unchecked.map((note) => style.dim(oneLine(note))),
  ];
}
