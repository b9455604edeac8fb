// Folders are written as the harnesses' own documents write them. One that starts with ~, $ or /
// belongs to the user; any other lies in the project.

/** A program that loads skills, and the rules by which it finds them. */
export interface Harness {
  /** What `-a` takes. */
  readonly id: string;
  /** The project folders that it reads, strongest first. */
  readonly project: readonly string[];
  readonly user: readonly string[];
  /** Where a skill goes when it is installed for this harness alone. */
  readonly install: { readonly project: string; readonly user: string | null };
  /** Folders whose presence shows that it is in use. */
  readonly markers: readonly string[];
  /** How many levels below a skills folder it looks; 1 is direct children. */
  readonly depth: number;
  /** Which folders it enters on the way down. Where that is unknown, any. */
  readonly enters?: Reach;
  /** Who wins when the project and the user have a skill of one name. */
  readonly clash: "project" | "user" | "both-stay" | "unknown";
  /** Whether it also reads its project folders in each folder down to the working one. */
  readonly readsSubfolders: boolean;
  /** False when its rules are only what other installers believe. */
  readonly documented: boolean;
  /** The release that was run to check its rules. */
  readonly checkedAgainst?: string;
}

export interface Reach {
  readonly dotFolders: boolean;
  /** Whether it goes on looking below a SKILL.md. */
  readonly skills: boolean;
  /** Archives, dependencies, caches and a skill's support folders, which `list` passes over. */
  readonly clutter: boolean;
  /** Whether a SKILL.md directly in the skills folder counts. */
  readonly top: boolean;
}

export const SHARED_PROJECT_FOLDER = ".agents/skills";
export const SHARED_USER_FOLDER = "~/.agents/skills";
export const ANY_DEPTH = 32;

export function documented(
  id: string,
  rules: Pick<Harness, "project" | "user" | "markers" | "clash"> & Partial<Harness>,
): Harness {
  const install = { project: rules.project[0] as string, user: rules.user[0] ?? null };
  return { id, install, depth: 1, readsSubfolders: false, documented: true, ...rules };
}
