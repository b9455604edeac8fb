export type Verdict = "pass" | "review" | "block";

/** `note` is shown and changes no verdict. */
export type FindingSeverity = "note" | "review" | "block";

export interface Place {
  /** Within the skill. */
  file: string;
  line: number;
}

export type CapabilityKind =
  /** A host that is contacted. */
  | "host"
  /** A program that is run. */
  | "program"
  /** An environment variable that is read. */
  | "env"
  /** A credential file, the keychain or a stored login that is read. */
  | "credential"
  /** A write or a deletion outside the project. */
  | "write"
  /** A port that is opened, with its address where one is given. */
  | "listen"
  /** A package that is installed, as `npm:left-pad`. */
  | "package"
  /** Something that runs unasked: a hook, an inline command, an MCP server. */
  | "automatic"
  /** A tool that `allowed-tools` or embedded settings grant. */
  | "grant";

export interface Capability extends Place {
  kind: CapabilityKind;
  /** Normalised: `kind` and `value` together identify it across versions. */
  value: string;
  /** Of a package: each exact version that is asked for. A range is none. */
  versions?: string[];
  /** A program such as `cat` or `date`, which reports for people fold into one line. */
  everyday?: true;
}

export interface Finding extends Place {
  rule: string;
  severity: FindingSeverity;
  message: string;
  /** The flagged text, shortened, with secrets masked. */
  excerpt: string;
  /** A hash of the rule and the whole flagged code. Edits elsewhere leave it as it is. */
  fingerprint: string;
}

export interface FileCoverage {
  file: string;
  state: "analysed" | "text-only" | "partial" | "opaque";
  reason: string;
  /** It holds code that no parser read in full, so the list of capabilities is incomplete. */
  unreadCode?: true;
}

/** The same bytes and rules always give the same report. */
export interface VetReport {
  digest: string;
  verdict: Verdict;
  capabilities: Capability[];
  /** Set when some code was not read, so that the skill may do more than is listed. */
  capabilitiesIncomplete?: true;
  findings: Finding[];
  coverage: FileCoverage[];
}

/** A rule that a team adds in its policy. */
export interface TeamRule {
  id: string;
  /** RE2 syntax, so that matching takes linear time. */
  pattern: string;
  severity: FindingSeverity;
  message: string;
}
