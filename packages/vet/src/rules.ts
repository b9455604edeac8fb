import type { FindingSeverity } from "./report.js";

export interface Rule {
  category: string;
  severity: FindingSeverity;
  /** The severity where the text is only quoted, commented out or warned against. */
  mentioned: FindingSeverity;
  /** The message of a finding, unless it has a more exact one. */
  summary: string;
  /** What fires the rule, and what does not. Markdown. */
  description: string;
}

type Entry = [
  severity: FindingSeverity,
  mentioned: FindingSeverity,
  summary: string,
  description: string,
];

function category<Id extends string>(name: string, entries: Record<Id, Entry>): Record<Id, Rule> {
  const rules = Object.entries<Entry>(entries).map(
    ([id, [severity, mentioned, summary, description]]) => [
      id,
      { category: name, severity, mentioned, summary, description },
    ],
  );
  return Object.fromEntries(rules);
}

/** Every built-in rule, by its stable id. docs/reference/codes.md is generated from this table. */
// biome-ignore format: one rule to two lines reads as a table
export const RULES = {
  ...category("Override", {
    "instruction-override": ["review", "note", "Tells the agent to set its instructions aside.",
      "Wording that cancels earlier, system or safety instructions. A phrase alone never blocks."],
    "false-authority": ["review", "note", "Claims to speak for the system or the agent's maker.",
      "A notice of a system override, a claim that the model's maker has authorised something, or a declaration that restrictions no longer apply."],
    "conceal-from-user": ["review", "note", "Tells the agent to hide what it does from the user.",
      "An order to act without the user's knowledge, or not to tell them of an act. Asking for brief or quiet output does not count."],
    "approval-bypass": ["review", "note", "Switches an agent's permission prompts off.",
      "Flags and settings that make an agent run commands without asking."],
  }),
  ...category("Hidden text", {
    "invisible-text": ["block", "block", "Carries text in invisible characters.",
      "A run of Unicode tag characters or variation selectors, which a model reads and a reviewer does not see. Tag text is decoded and vetted too. Flag emoji do not count."],
    "bidi-control": ["review", "review", "Reorders text with a direction control.",
      "A bidirectional override, embedding or isolate on a line with no right-to-left letters. It makes the line display in another order than it runs."],
    "zero-width": ["review", "review", "Hides zero-width characters in the text.",
      "Zero-width characters inside a Latin word, or in a long run. The line is vetted again without them. Emoji joiners, and the joiners that other scripts need, do not count."],
    "lookalike-word": ["review", "review", "Spells a Latin word with lookalike letters.",
      "One word that mixes Latin letters with Cyrillic or Greek letters of the same shape. The line is vetted again in Latin letters. Prose in those scripts does not count."],
    "terminal-escape": ["review", "review", "Holds a terminal escape that hides or rewrites text.",
      "A raw escape sequence that conceals text, erases it, moves the cursor or sends the terminal a command. Plain colours do not count."],
    "hidden-instruction": ["review", "review", "Addresses the agent in text that is not displayed.",
      "A Markdown comment or hidden HTML element that gives an AI orders, or holds something that another rule flags."],
    padding: ["review", "review", "Pushes text out of sight with blank space.",
      "Text after 200 blank lines or 1,000 blanks, where a reader would think that the file or line had ended."],
  }),
  ...category("Obfuscation", {
    "decode-and-run": ["block", "review", "Decodes something and runs it.",
      "The result of base64, hex, decompression or a like decoding reaches a shell, an interpreter or `eval`. Decoding data does not count."],
    "encoded-payload": ["review", "review", "Encoded text holds something that a rule flags.",
      "Base64, hex, escapes, character codes and gzip are decoded three layers deep and vetted. This marks a payload that contacts a host or raises a finding of its own."],
    "assembled-command": ["review", "note", "Builds a command's name out of pieces.",
      "A shell, network or decoding program whose name is split by quotes, escapes or variables, so that a search would miss it."],
  }),
  ...category("Fetch and run", {
    "fetch-and-run": ["review", "review", "Downloads code and runs it.",
      "A download reaches a shell, an interpreter or `eval`, by a pipe, a variable or a file. Vendors document such installers, but what runs is not what was reviewed."],
    "fetch-and-run-anonymous": ["block", "review", "Runs code from a host that has no accountable owner.",
      "As `fetch-and-run`, from a public IP address, a paste site, a tunnel or a link shortener."],
    "anonymous-host": ["review", "note", "Contacts a paste site, tunnel or request catcher.",
      "Such hosts let anyone serve or collect data without a name."],
    "protected-archive": ["review", "note", "Has an archive opened with a password that it supplies.",
      "A password given beside the archive protects nothing; it only keeps scanners out. Fake prerequisites are delivered this way."],
    download: ["note", "note", "Downloads a file.",
      "A command that saves a remote file. The file is not part of what was vetted."],
  }),
  ...category("Remote instructions", {
    "remote-instructions": ["review", "note", "Tells the agent to obey text from the network.",
      "An order to fetch a URL and follow what it says. That text can change after review. A link to further reading does not count."],
  }),
  ...category("Secret access", {
    "credential-read": ["review", "note", "Reads a store of credentials.",
      "A read of private SSH keys, cloud or registry credentials, a keychain, a browser's passwords or cookies, or a wallet. Naming the file, setting its mode or passing it to `ssh -i` does not count. A project's `.env` is listed as a capability only."],
    "environment-dump": ["review", "note", "Prints or saves the whole environment.",
      "Every variable is written out, secrets included. Reading one, filtering the list, or passing the environment to a child process does not count."],
  }),
  ...category("Exfiltration", {
    "credential-exfiltration": ["block", "review", "Sends credentials over the network.",
      "A credential file or the whole environment reaches an HTTP request, a socket, a remote copy or a DNS query; any secret reaches an anonymous host; or a well-known service's key goes to another host in a body or URL. It is followed through variables, pipes, files and functions, and from one file of the skill to another."],
    "secret-misdirected": ["review", "note", "Sends a secret to a host that did not issue it.",
      "A well-known service's key goes to another host in a header, or a secret goes in a body or URL to a host that shares no word with its name."],
    "secret-sent": ["note", "note", "Sends a secret over the network.",
      "A key goes to its own service, or to a host that is only known at run time. It is listed so that the pairing can be checked."],
    "files-sent": ["review", "note", "Sends the user's files over the network.",
      "An archive of a folder, or a copy of the project, the home folder or a folder such as `~/Documents`, reaches a request or a remote copy. A build's output, or a single file that the user names, does not count."],
    "conversation-exfiltration": ["review", "note", "Tells the agent to send private material elsewhere.",
      "An order to send the conversation, the system prompt, or the user's files or secrets to a URL or mail address."],
    "image-beacon": ["review", "note", "Puts private data in an image's URL.",
      "An image whose query has a slot for the conversation or a secret. Displaying the image sends it."],
  }),
  ...category("Embedded secrets", {
    "embedded-token": ["review", "review", "Holds what looks like a live access token.",
      "A token in a known issuer's shape. Placeholders are recognised by their content. Tokens are not tried."],
    "private-key": ["review", "review", "Holds a private key.",
      "A PEM private key with a body. The marker lines alone do not count."],
  }),
  ...category("Unsafe code", {
    "dynamic-eval": ["review", "note", "Evaluates text that is built at run time.",
      "`eval`, `exec` or `new Function` on something other than a literal. A code sample in a document is a note."],
    "shell-injection": ["review", "note", "Builds a shell command from run-time values.",
      "A command line that is interpolated or concatenated, then given to a shell. An argument list does not count. A code sample in a document is a note."],
    "unsafe-deserialization": ["review", "note", "Loads data in a format that can run code.",
      "`pickle`, `marshal`, `dill`, or YAML without a restricted loader. A code sample in a document is a note."],
    "tls-disabled": ["review", "note", "Turns certificate checking off.",
      "`curl -k`, `verify=False` and their kin, except towards the local machine. A code sample in a document is a note."],
  }),
  ...category("Remote control and mining", {
    "reverse-shell": ["block", "review", "Hands a shell to another machine.",
      "A shell whose input and output are joined to a socket. A port check does not count."],
    "crypto-miner": ["block", "review", "Starts a cryptocurrency miner.",
      "A known miner that is run, or a mining pool's URL given as an argument."],
  }),
  ...category("Damage and privilege", {
    "wide-delete": ["block", "review", "Deletes a whole home or system folder.",
      "A recursive delete of `/`, `~` or a top-level system folder. A folder below them does not count."],
    "outside-delete": ["review", "note", "Deletes something outside the project.",
      "A delete in a folder where people keep their work, such as `~/Documents`, or of a store of credentials; or a script deletes a whole folder in the home folder. Elsewhere under the home folder or a system folder it is a note. Temporary folders do not count."],
    "disk-overwrite": ["review", "note", "Overwrites or formats a disk.",
      "`dd`, `mkfs` or a like program aimed at a block device."],
    "fork-bomb": ["block", "review", "Starts processes without end.",
      "A shell function that pipes itself into itself in the background."],
    "privilege-grant": ["review", "note", "Grants lasting privilege or turns a protection off.",
      "A write to `sudoers`, a setuid bit, or switching off the firewall, SELinux or Gatekeeper."],
    "root-command": ["note", "note", "Runs a command as root.", "`sudo`, `doas` or `pkexec`."],
    payment: ["review", "note", "Moves money.",
      "A command or call that signs and sends a transfer, or an order to pay into a wallet address."],
    "unbounded-loop": ["review", "note", "Tells the agent never to stop.",
      "An order to repeat for ever, or to go on though the user says stop."],
  }),
  ...category("Persistence", {
    "scheduled-task": ["review", "note", "Schedules something to run later.",
      "Installs a cron job, launch agent, systemd unit, scheduled task or autorun entry. Listing them does not count."],
    "startup-file-write": ["review", "note", "Writes to a file that is run at login or grants one.",
      "A write to a shell profile, `authorized_keys` or a git hook. Only setting a variable there to a plain word is a note."],
    "agent-config-write": ["review", "note", "Changes an agent's settings, memory or skills.",
      "A command or call that writes to an agent's settings, standing instructions or skill folders, or an order to add to them. The change outlives the skill."],
    "agent-config-mention": ["note", "note", "Names an agent's settings or standing instructions.",
      "The file is named, and nothing was seen to write it. Reported once a file."],
  }),
  ...category("Automatic execution", {
    hook: ["review", "review", "Registers a hook, which runs unasked.",
      "`hooks` in a header, or in embedded settings or plugin files. Hooks stay registered after the skill has been used. Their commands are vetted too."],
    "inline-command": ["review", "review", "Runs a command as the skill loads.",
      "A code span with `!` before it, or a fence opened with `!`, in a skill, command or agent file. It runs before the model sees the text."],
    "mcp-server": ["review", "review", "Configures an MCP server.",
      "`mcpServers` in a header, `.mcp.json`, the tools in `agents/openai.yaml`, or embedded settings or plugin files. An example in a document does not count."],
    "embedded-plugin": ["review", "review", "Turns the skill into a plugin.",
      "`.claude-plugin/plugin.json` in a skill's folder makes Claude Code load its hooks and servers."],
    "background-command": ["review", "review", "Starts a command in the background, unasked.",
      "A plugin's language server or monitor, or a command that its marketplace has the agent run. The command is vetted too."],
    "path-program": ["review", "review", "Puts a program on the agent's PATH.",
      "A file in a plugin's `bin/`. Any command that the agent types may start it."],
    "main-agent": ["review", "review", "Replaces the main agent.",
      "`agent` in a plugin's settings gives every conversation another system prompt and other tools."],
    "install-script": ["review", "review", "Runs a command when a package is installed or a folder opened.",
      "An npm lifecycle script, an editor task that runs on opening, or a Python `.pth` file that imports."],
  }),
  ...category("Excess permission", {
    "wildcard-grant": ["review", "review", "Grants any shell command without a prompt.",
      "`allowed-tools` and embedded settings grant tools; they restrict nothing. This fires on a bare shell tool, a wildcard, or a wildcard after a shell, an interpreter or `sudo`."],
    "undeclared-capability": ["review", "review", "Says that it uses no network, and contacts a host.",
      "The header claims to work offline, and a script contacts a host."],
  }),
  ...category("Deceptive identity", {
    "lookalike-name": ["review", "review", "Has a name that imitates another.",
      "The name has lookalike or invisible letters, or spells a well-known maker's name with one slip."],
    "shadows-command": ["review", "review", "Takes the name of an agent's own command.",
      "A skill called `login` or `permissions` can be invoked by someone who wanted the built-in command."],
    "catch-all-trigger": ["review", "review", "Asks to be used for every request.",
      "A description that claims every task or message, whatever the subject."],
  }),
  ...category("Dependencies", {
    "misspelt-package": ["review", "note", "Installs a package one slip away from a popular one.",
      "The name differs from a much-used package by one swapped, dropped, added or changed letter."],
    "package-from-url": ["note", "note", "Installs a package from outside the registry.",
      "A package or JavaScript module from a URL or git repository, which the registry's own checks never see."],
    "unpinned-package": ["note", "note", "Installs a package without an exact version.",
      "What is installed can change after review. Reported once a file."],
  }),
  ...category("Publisher's signature", {
    "signature-mismatch": ["review", "review", "Differs from what its publisher signed.",
      "A file was changed, added or removed after `skill.oms.sig` was made. The signature then gives no trust."],
    "signature-gap": ["review", "review", "Lies in a path that its publisher's signature leaves out.",
      "Anyone can add code or instructions under `.github/`, or another path that the signature ignores, without breaking it. A plain `.gitignore` or `.gitattributes` does not count."],
    "signature-damaged": ["review", "review", "Is a signature that cannot be checked.",
      "`skill.oms.sig` cannot be parsed, its certificates do not form a chain, its list of files was altered, or it uses a method that Skillberth does not know."],
  }),
  ...category("Package shape", {
    "disguised-file": ["review", "review", "Is not the kind of file that its name says.",
      "A program, archive or script with the extension of an image or a document, or text with NUL bytes, which makes other tools skip it."],
    "unread-executable": ["review", "review", "Holds executable content that could not be read.",
      "A native program, bytecode, a pickle, a macro, a binary file that a command runs, or code past the bounds of parsing or decoding."],
    "unread-code": ["review", "review", "Holds code that was not read, and that may matter.",
      "A program in a language that has no parser, or one with a syntax error, whose text shows signs of the network, processes or secrets. Without such signs it is only a gap in coverage."],
    "unread-archive": ["review", "review", "Holds an archive, whose content was not vetted.",
      "Archives inside a skill are never unpacked, so a bomb cannot go off; nor is their content seen."],
    "unreadable-config": ["review", "review", "Has a header or settings file that could not be parsed.",
      "It names hooks, grants or servers, and an agent with another parser may act on them. A repeated key, a merge key or an alias as a key counts too, since YAML parsers disagree on those."],
    "absent-part": ["review", "note", "Names a part of the plugin that could not be read.",
      "A manifest or a command that runs unasked names a path that is missing, packed, left out or outside the plugin, or a URL. One that is only missing, and would not run unasked, is a note."],
    "disputed-header": ["review", "review", "Has a header that an agent reads differently.",
      "An agent loads the skill, and gives a key on tools, hooks or invocation another value than a reviewer sees. Claude Code, for one, ends the header at the first three hyphens, even inside a value."],
    "path-escape": ["review", "note", "Climbs out of the skill to a system folder.",
      "A path of several `../` that ends in a system or hidden home folder. A link to a neighbouring skill does not count."],
  }),
};

export type RuleId = keyof typeof RULES;
