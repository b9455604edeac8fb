type Severity = "error" | "warning" | "info";
interface Diagnostic {
    code: string;
    severity: Severity;
    message: string;
    remedy: string;
    file: string;
    line: number;
    column: number;
}
interface Position {
    line: number;
    column: number;
}
declare function hasErrors(diagnostics: readonly Diagnostic[]): boolean;
declare function positionsIn(text: string): (offset: number) => Position;
interface SchemaProblem {
    path: string[];
    keyword: string;
    message: string;
}
declare function checkAgainstSchema(schema: string, value: unknown): SchemaProblem[];
interface DocumentFormat<T> {
    name: string;
    version: number;
    readonly shape?: T;
}
declare function parseDocument<T>(format: DocumentFormat<T>, content: Uint8Array | string, label: string): T;
declare function formatDocument(value: unknown): string;
type FailureKind = "problems" | "usage" | "refused" | "unsafe";
interface Failure {
    kind: FailureKind;
    code: string;
    message: string;
    hint: string;
    cause?: unknown;
}
declare class SkillberthError extends Error {
    readonly name: string;
    readonly kind: FailureKind;
    readonly code: string;
    readonly hint: string;
    constructor({ kind, code, message, hint, cause }: Failure);
    toDiagnostic(file: string): Diagnostic;
    toJSON(): {
        code: string;
        message: string;
        hint: string;
    };
}
declare function systemCode(error: unknown): string | undefined;
declare function isMissing(error: unknown): boolean;
declare function messageOf(error: unknown): string;
declare function toList(value: unknown): string[];
declare function parseJsonCollection(text: string): unknown;
declare const SKILL_TYPES: readonly ["skill", "agent", "expert", "service", "connector", "partner", "os", "workflow"];
type SkillType = (typeof SKILL_TYPES)[number];
type Spelling = "spec" | "standard" | "portable";
interface Dependencies {
    tools: string[];
    services: string[];
    workflows: string[];
    skills: Record<string, string>;
}
interface Header {
    schemaVersion: 1 | 2;
    spelling: Spelling;
    name: string | null;
    description: string | null;
    license: string | null;
    compatibility: string | null;
    allowedTools: string[];
    version: string | null;
    type: SkillType | null;
    author: string | null;
    created: string | null;
    updated: string | null;
    anthropicCompatible: boolean | null;
    dependencies: Dependencies;
    whenToUse: string | null;
    tags: string[];
    category: string | null;
    priority: number | null;
    triggerPhrases: string[];
    raw: Record<string, unknown>;
}
declare function toSkillType(text: string | null): SkillType | null;
declare function isRecord(value: unknown): value is Record<string, unknown>;
interface MigrationDefaults {
    version?: string;
    type?: SkillType;
    author?: string | null;
    date?: string;
}
declare function migrateHeader(content: Uint8Array, to: Spelling, defaults?: MigrationDefaults): Buffer;
interface ReadOptions {
    file?: string;
    maxHeaderBytes?: number;
}
interface HeaderReading {
    header: Header;
    written: Record<string, unknown>;
    body: string;
    bodyLine: number;
    diagnostics: Diagnostic[];
    locate(...path: string[]): Position;
}
declare function readHeader(content: Uint8Array | string, options?: ReadOptions): HeaderReading;
declare function toBoolean(value: unknown): boolean | null;
type HeaderFields = Record<string, unknown>;
interface HeaderChanges {
    set?: HeaderFields;
    remove?: readonly string[];
}
declare function writeHeader(fields: HeaderFields, spelling?: Spelling): string;
declare function editHeader(content: Uint8Array, { set, remove }: HeaderChanges): Buffer;
interface Limits {
    skillFiles: number;
    skillBytes: number;
    depth: number;
    headerBytes: number;
    entryBytes: number;
    archiveEntries: number;
    archiveBytes: number;
}
declare const DEFAULT_LIMITS: Readonly<Limits>;
declare function formatBytes(bytes: number): string;
interface Span {
    from: number;
    to: number;
    text: string;
}
interface MarkdownParts {
    links: (Span & {
        image: boolean;
    })[];
    codeSpans: Span[];
    codeBlocks: (Span & {
        info: string;
    })[];
    html: Span[];
}
declare function scanMarkdown(markdown: string, isWanted?: (text: string, start: number) => boolean): MarkdownParts;
declare function localPathOf(destination: string): string | null;
declare function nameProblem(name: string, { ascii }?: {
    ascii?: boolean | undefined;
}): string | null;
declare function suggestName(text: string, { ascii }?: {
    ascii?: boolean | undefined;
}): string | null;
declare function closestMatch(typed: string, candidates: Iterable<string>, maxEdits?: number): string | null;
type TextEncoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
interface DecodedText {
    text: string;
    encoding: TextEncoding;
    bom: boolean;
}
declare function decodeText(bytes: Uint8Array): DecodedText;
declare function encodeText({ text, encoding, bom }: DecodedText): Buffer;
declare function isBinary(bytes: Uint8Array): boolean;
declare function countCharacters(text: string): number;
declare function compareText(left: string, right: string): number;
interface ListedPath {
    path: string;
    size: number;
    bytes?: Uint8Array;
}
declare function isMarkdown(path: string): boolean;
declare const PROFILES: readonly ["lenient", "spec", "standard", "claude-code", "claude-ai"];
type Profile = (typeof PROFILES)[number];
type Level = Severity | "off";
interface CodeEntry {
    levels: readonly [Level, Level, Level, Level, Level];
    remedy: string;
}
declare const CODES: {
    "encoding-bom": CodeEntry;
    "encoding-utf16": CodeEntry;
    "encoding-not-utf8": CodeEntry;
    "line-endings-cr": CodeEntry;
    "file-name-case": CodeEntry;
    "skill-unreadable": CodeEntry;
    "header-missing": CodeEntry;
    "header-unclosed": CodeEntry;
    "header-ends-in-dots": CodeEntry;
    "header-too-large": CodeEntry;
    "header-not-first": CodeEntry;
    "header-inner-fence": CodeEntry;
    "yaml-invalid": CodeEntry;
    "yaml-needs-quotes": CodeEntry;
    "yaml-spacing": CodeEntry;
    "yaml-control-character": CodeEntry;
    "yaml-duplicate-key": CodeEntry;
    "yaml-unsupported": CodeEntry;
    "key-case": CodeEntry;
    "key-unknown": CodeEntry;
    "key-misspelled": CodeEntry;
    "value-cut-at-hash": CodeEntry;
    "field-not-text": CodeEntry;
    "field-invalid": CodeEntry;
    "field-missing": CodeEntry;
    "field-conflict": CodeEntry;
    "name-missing": CodeEntry;
    "name-invalid": CodeEntry;
    "name-mismatch": CodeEntry;
    "name-reserved": CodeEntry;
    "description-missing": CodeEntry;
    "description-too-long": CodeEntry;
    "description-cut": CodeEntry;
    "description-markup": CodeEntry;
    "metadata-not-text": CodeEntry;
    "version-unquoted": CodeEntry;
    "version-not-semver": CodeEntry;
    "list-as-text": CodeEntry;
    "body-long": CodeEntry;
    "link-broken": CodeEntry;
    "link-outside": CodeEntry;
    "path-not-portable": CodeEntry;
    "file-omitted": CodeEntry;
    "nested-skill": CodeEntry;
    "upload-too-many-files": CodeEntry;
    "upload-too-large": CodeEntry;
};
type HeaderCode = keyof typeof CODES;
declare function diagnose(code: HeaderCode, message: string, { file, line, column }: Position & {
    file: string;
}): Diagnostic;
declare function fixHeader(content: Uint8Array, folderName?: string | null): Buffer;
interface SkillToValidate {
    folderName: string | null;
    entry: {
        path: string;
        bytes: Uint8Array;
    };
    files?: readonly ListedPath[];
    exists?(path: string): boolean;
    limits?: Limits;
}
interface Validation {
    header: Header;
    diagnostics: Diagnostic[];
}
declare function validateSkill(skill: SkillToValidate, profile?: Profile): Validation;
export { DEFAULT_LIMITS, PROFILES, SKILL_TYPES, SkillberthError, checkAgainstSchema, closestMatch, compareText, countCharacters, decodeText, diagnose, editHeader, encodeText, fixHeader, formatBytes, formatDocument, hasErrors, isBinary, isMarkdown, isMissing, isRecord, localPathOf, messageOf, migrateHeader, nameProblem, parseDocument, parseJsonCollection, positionsIn, readHeader, scanMarkdown, suggestName, systemCode, toBoolean, toList, toSkillType, validateSkill, writeHeader };
export type { DecodedText, Dependencies, Diagnostic, DocumentFormat, Failure, FailureKind, Header, HeaderChanges, HeaderFields, HeaderReading, Limits, MarkdownParts, MigrationDefaults, Position, Profile, ReadOptions, SchemaProblem, Severity, SkillToValidate, SkillType, Span, Spelling, TextEncoding, Validation };
