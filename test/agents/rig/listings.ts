// Reads the skills that an agent named to the model out of its first request.

export interface Listed {
  name: string;
  /** Null when only the name was given. */
  description: string | null;
  /** Its SKILL.md, where the agent says. */
  path: string | null;
}

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&#39;": "'" };
const unescaped = (text: string) =>
  text.replace(/&(?:\w+|#39);/g, (entity) => ({ ...ENTITIES, "&amp;": "&" })[entity] ?? entity);

function between(text: string, start: string, end: string): string {
  const from = text.indexOf(start);
  if (from < 0) return "";
  return text.slice(from + start.length, text.indexOf(end, from + start.length));
}

/** `- folder (header name): description`, where a description may go on for several lines. */
export function claudeListing(request: string): Listed[] {
  const block = between(request, "available for use with the Skill tool:\n\n", "\n\nToday's date");
  return block.split(/(?:^|\n)- (?=[^\n]*)/).flatMap((entry) => {
    const match = /^(.+?)(?: \(\S+\))?(?:: ([\s\S]*))?$/.exec(entry);
    if (!match) return [];
    const description = match[2] === undefined ? null : unescaped(match[2]);
    return { name: match[1], description, path: null };
  });
}

/** `- name: description (file: r1/demo/SKILL.md)`, below a table of roots. */
export function codexListing(request: string): Listed[] {
  const block = between(request, "<skills_instructions>", "</skills_instructions>");
  const roots = new Map([...block.matchAll(/^- `(r\d+)` = `(.*)`$/gm)].map(([, r, at]) => [r, at]));
  return [...block.matchAll(/^- (.+?): (?:(.*) )?\(file: (.*)\)$/gm)].map(
    ([, name, description = null, path]) => ({
      name,
      description,
      path: path.replace(/^r\d+/, (root) => roots.get(root) ?? root),
    }),
  );
}

/** `<skill>` elements, which Copilot follows with a line of bare names. */
export function taggedListing(request: string): Listed[] {
  const block = between(request, "<available_skills>\n", "</available_skills>");
  const element =
    /<name>(.*)<\/name>\s*<description>([\s\S]*?)<\/description>\s*<location>(.*)<\/location>/g;
  const described = [...block.matchAll(element)].map(([, name, description, location]) => ({
    name,
    description: unescaped(description),
    path: location.startsWith("/") ? unescaped(location) : null,
  }));
  const more = /^Additional skills available.*?: (.*?)(?:\.\.\. and \d+ more)?$/m.exec(block);
  const named = more?.[1].split(", ").map((name) => ({ name, description: null, path: null }));
  return [...described, ...(named ?? [])];
}
