import {
  ACTIONS,
  type ActionEntry,
  blank,
  type NextAction,
  type NextStep,
  type StepOptions,
  type StepValue,
} from "./vocabulary.js";

/** The actions whose command is not their own name. */
const COMMANDS: Partial<Record<NextAction, string>> = {
  unarchive: "restore",
  "list-archive": "restore",
  undelete: "sync --restore",
  "forge-draft": "forge draft",
  "forge-revise": "forge revise",
  "forge-resume": "forge resume",
  "forge-commit": "forge commit",
  "bump-tool": "bump --tool",
  "show-key": "keygen --show",
  "explain-trust": "trust",
  "trust-list": "trust list",
  "trust-add": "trust add",
  "trust-revoke": "trust revoke",
  quarantine: "audit --quarantine",
  "list-quarantine": "audit --quarantined",
  unquarantine: "audit --restore",
  "guard-install": "guard install",
  "guard-status": "guard status",
  "guard-check": "guard check",
  "install-locked": "install",
  "list-backups": "rollback --list",
  "import-usage": "usage import",
};

const SHORT_FLAGS: Partial<Record<keyof StepOptions, string>> = { agent: "-a", skill: "-s" };

/** The step as a line to paste into a shell. For `repeat`, only the flags to add. */
export function commandLine(step: NextStep): string {
  const { action, options } = step;
  const entry: ActionEntry = ACTIONS[action];
  const flags = entry.options.flatMap((option) => optionWords(option, options[option]));
  if (action === "repeat") return flags.join(" ");

  const command = `skillberth ${COMMANDS[action] ?? action}`;
  const subject = step.subject ?? neededSubject(entry);
  const operands = [subject, options.release].flatMap((value) => (value ? valueWord(value) : []));
  // Quoting does not stop a name that starts with a hyphen from being read as a flag.
  const looksLikeFlag = typeof subject === "string" && subject.startsWith("-");
  const isValueOfFlag = action === "unquarantine";
  const words =
    looksLikeFlag && !isValueOfFlag ? [...flags, "--", ...operands] : [...operands, ...flags];
  return [command, ...words].join(" ");
}

function neededSubject({ subject }: ActionEntry): StepValue | undefined {
  return subject?.startsWith("<") ? blank(subject.slice(1, -1)) : undefined;
}

function optionWords(option: keyof StepOptions, value: StepOptions[keyof StepOptions]): string[] {
  if (!value || option === "release") return [];
  if (option === "scope") return value === "user" ? ["-g"] : [];
  const flag = SHORT_FLAGS[option] ?? `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  if (value === true) return [flag];
  const values = [value].flat();
  return values.length > 0 ? [flag, ...values.map(valueWord)] : [];
}

function valueWord(value: StepValue): string {
  if (typeof value === "string") return shellWord(value);
  // A reason is a sentence, so its blank shows the quotes that it needs.
  return value.blank === "reason" ? '"…"' : `<${value.blank}>`;
}

/** A skill chooses its own name, which must not become code when a hint is pasted. */
export function shellWord(word: string): string {
  if (/^[\w@/.][\w@%+=:,./#-]*$/.test(word)) return word;
  return `'${word.replace(/\s/g, " ").replaceAll("'", "'\\''")}'`;
}
