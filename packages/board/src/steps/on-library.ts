// An author's buttons.
import {
  type Asking,
  type Field,
  type ScopeKind,
  type Step,
  type Subject,
  skillPath,
} from "../wire.js";
import { asking, type Named } from "./ask.js";

const SIGN: Field = { name: "sign", label: "Sign it with my key", isTick: true };
const INDEX_SIDES: Record<string, string> = { file: "Keep the file", index: "Write the change" };

export const ON_LIBRARY = {
  create: (type: string, scope: ScopeKind, name?: string): Step =>
    asking(`New ${type}`, {
      title: `New ${type}`,
      text: "It starts from a template.",
      path: "/create",
      body: { type, scope },
      fields: [{ name: "name", label: "Name", value: name }],
    }),
  rewrite: ({ source, ...within }: Omit<Subject, "kind">): Step =>
    asking("Rewrite", {
      title: "Write your own in its place?",
      text: "An own skill is started from a template, with none of the original's text. The original goes to quarantine, to read from.",
      path: "/review/rewrite",
      body: { ...within, kind: "source" },
      fields: [{ name: "source", label: "Source", value: source }],
    }),
  rename: (id: string, name: string, suggestion = name): Step =>
    asking("Rename", {
      title: `Rename ${name}`,
      text: "Its header and its folder both get the name. Its use and history follow.",
      path: skillPath(id, "rename"),
      body: {},
      fields: [{ name: "name", label: "Name", value: suggestion }],
    }),
  fix: (id: string, part: "header" | "name"): Step =>
    asking(part === "name" ? "Take the folder's name" : "Fix", {
      title: `Fix its ${part}?`,
      text:
        part === "name"
          ? "Its header gets the name of its folder."
          : "Every fault whose repair cannot change the meaning is repaired in the saved file.",
      path: skillPath(id, "fix"),
      body: { part },
    }),
  migrate: (id: string, to: string): Step =>
    asking(`Convert to ${to}`, {
      title: `Convert its header to ${to}?`,
      text: "The saved file's keys are moved and filled in. Its body stays as it is.",
      path: skillPath(id, "migrate"),
      body: { to },
    }),

  bump: (id: string, release = "patch"): Step =>
    asking("New version", {
      title: "Give it a new version",
      text: "Its header and its changelog are changed.",
      path: skillPath(id, "bump"),
      body: {},
      fields: [
        { name: "release", label: "Major, minor, patch or a version", value: release },
        { name: "note", label: "What changed (optional)", optional: true },
      ],
    }),
  publish: (id: string, registry?: string): Step =>
    asking("Publish", {
      title: "Publish this version?",
      text: "Its saved files are validated, vetted and written to the registry. A published version never changes.",
      path: skillPath(id, "publish"),
      body: {},
      fields: [
        {
          name: "registry",
          label: "Registry, if not the usual one",
          value: registry,
          optional: true,
        },
        SIGN,
      ],
    }),
  export: (id: string, { sign = false, more = [] as Field[] } = {}): Step =>
    asking(sign ? "Export signed" : "Export", {
      title: "Export it as a bundle?",
      text: "The ZIP holds all that it needs.",
      path: skillPath(id, "export"),
      body: { sign },
      fields: sign ? more : [...more, SIGN],
    }),
  evaluate: (id: string, file?: string): Step =>
    asking("Run the evals", {
      title: "Run its evals?",
      text: "You are told first how often the agent would be started.",
      path: skillPath(id, "evaluate"),
      body: { file },
    }),
  startEvals: (
    id: string,
    { starts, ...body }: { agent: string; file?: string; starts: number },
  ): Asking =>
    asking("Start", {
      title: `Start ${body.agent} ${starts === 1 ? "once" : `${starts} times`}?`,
      text: "Each run is billed to your own account. This is no sandbox: the agent runs commands unasked, with your rights.",
      path: skillPath(id, "evaluate"),
      body: { ...body, start: true },
      danger: true,
    }),

  sync: (prefer?: string): Step =>
    asking(INDEX_SIDES[prefer ?? ""] ?? "Sync the index", {
      title: "Sync the index?",
      text: `Waiting changes are written to their headers.${prefer ? ` In each conflict, the ${prefer} wins.` : ""}`,
      path: "/sync",
      body: { prefer },
    }),
  unarchive: ({ name, scope }: Named): Step =>
    asking("Restore", {
      title: `Restore ${name}?`,
      text: "It returns to where it lay.",
      path: "/archive/restore",
      body: { name, scope },
    }),
};
