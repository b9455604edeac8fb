const MAX_FILES_LISTED = 200;

/** Our tag, with anything that a reader would overlook between its characters. */
const GAP = "[\\s\\p{Cf}]{0,64}";
const TAG = new RegExp(
  `[<＜﹤](?=[\\s\\p{Cf}/／\\\\]{0,256}${[..."skill-loaded"].join(GAP)})`,
  "giu",
);

export interface Contents {
  name: string;
  label: string | null;
  dir: string;
  files: readonly string[];
  body: string;
}

/** A skill as a tool result. Nothing in it, its name and file names included, can close the tag. */
export function envelope({ name, label, dir, files, body }: Contents): string {
  const listed = files.slice(0, MAX_FILES_LISTED).map((file) => `- ${singleLine(file)}`);
  if (files.length > listed.length) listed.push(`(and ${files.length - listed.length} more)`);
  const inside = [
    ...(label ? [`Notice: ${label}`] : []),
    `Folder: ${singleLine(dir)}`,
    ...(listed.length > 0 ? ["Files, relative to that folder:", ...listed] : []),
    "",
    body.replace(/^\s*\n/, "").trimEnd(),
  ].join("\n");
  const attribute = singleLine(name).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `<skill-loaded name="${attribute}">\n${inside.replace(TAG, "&lt;")}\n</skill-loaded>`;
}

/** For a skill's text within a line of ours, where a line break could forge another. */
export function singleLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
