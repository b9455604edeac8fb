import { entryFileOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { isLanguage, type Reader } from "@skillberth/syntax";
import { Follower } from "../code/follower.js";
import { OwnFiles } from "../code/own-files.js";
import { Collector } from "../collector.js";
import { baseName } from "../flow/paths.js";
import { Written } from "../flow/written.js";
import { type PluginReader, pluginReaderFor } from "../plugin/reader.js";
import type { FileCoverage } from "../report.js";
import { VettedFile } from "../scan/file.js";
import { read } from "../scan/read.js";
import { Scan } from "../scan/scan.js";
import type { TeamMatcher } from "../team-rules.js";
import { readConfig } from "./configs.js";
import { coverageOf } from "./coverage.js";
import { flagDisputedKeys, readMarkdownHeader } from "./header.js";
import { type BinaryKind, contentOf } from "./kinds.js";

/** Scripts are followed together until they come to this size, so that memory stays flat. */
const BATCH = 4 * 1024 * 1024;

/** One pass over all the files of a skill. */
export class Reading {
  readonly collector = new Collector();
  claimsOffline = false;
  follower: Follower;
  readonly #files: Map<string, SkillFile>;
  readonly #entry: SkillFile | undefined;
  readonly #readPluginFile: PluginReader;
  readonly #own: OwnFiles;
  /** Scripts see the files that other scripts write. The samples of two documents do not. */
  readonly #written = new Written();
  readonly #scripts = new Map<SkillFile, Scan>();
  /** Each waits until all is read, since it matters whether some command runs the file. */
  readonly #coverage = new Map<SkillFile, () => FileCoverage>();

  constructor(
    readonly tree: SkillTree,
    readonly reader: Reader,
    private readonly matchTeamRules: TeamMatcher,
  ) {
    this.#files = new Map(tree.files.map((file) => [file.path, file]));
    this.#entry = entryFileOf(tree);
    this.#readPluginFile = pluginReaderFor(tree);
    this.#own = new OwnFiles([...this.#files.keys()]);
    this.follower = this.#newFollower();
  }

  readAll(): FileCoverage[] {
    // The entry file goes first, so that a capability points to it when it can.
    const files = [...this.#files.values()].sort(
      (left, right) => Number(right === this.#entry) - Number(left === this.#entry),
    );
    let size = 0;
    for (const file of files) {
      const scan = this.#open(file);
      if (!scan) continue;
      if (!isLanguage(scan.language)) this.#finish(file, scan);
      else size += scan.text.length;
      if (size < BATCH) continue;
      this.#finishScripts();
      size = 0;
    }
    this.#finishScripts();
    return files.map((file) => (this.#coverage.get(file) as () => FileCoverage)());
  }

  #newFollower(): Follower {
    return new Follower(this.#own, (path) => this.#open(this.#files.get(path) as SkillFile));
  }

  #open(source: SkillFile): Scan | undefined {
    const known = this.#scripts.get(source);
    if (known) return known;
    const { path, bytes, sha256 } = source;
    const content = contentOf(path, bytes);
    if (content.disguised)
      this.collector.flag("disguised-file", { file: path, line: 1 }, `sha256:${sha256}`);
    if (!("text" in content)) {
      this.#coverage.set(source, () => this.#coverBinary(source, content.binary));
      return undefined;
    }
    const { text, language } = content;
    const written = isLanguage(language) ? this.#written : new Written();
    const scan = new Scan(new VettedFile(path, text, this, written), text, language);
    if (isLanguage(language)) this.#scripts.set(source, scan);
    return scan;
  }

  /** A function is read for its callers in every script before it is read on its own. */
  #finishScripts(): void {
    for (const scan of this.#scripts.values()) this.follower.follow(scan);
    this.follower.finish();
    for (const [source, scan] of this.#scripts) this.#finish(source, scan);
    this.#scripts.clear();
    this.follower = this.#newFollower();
  }

  #finish(source: SkillFile, scan: Scan): void {
    const isEntry = source === this.#entry;
    if ((isEntry || scan.language === "markdown") && readMarkdownHeader(scan, isEntry))
      this.claimsOffline = true;
    if (isEntry || baseName(source.path) === "SKILL.md") flagDisputedKeys(scan, source.bytes);
    const isConfig = this.#readPluginFile(scan) || readConfig(scan);
    read(scan, this.matchTeamRules);
    this.#coverage.set(source, coverageOf(scan, isConfig, source.sha256));
  }

  #coverBinary({ path, sha256 }: SkillFile, { description, holds }: BinaryKind): FileCoverage {
    const coverage: FileCoverage = { file: path, state: "opaque", reason: description };
    const isRun = this.collector.ran.has(baseName(path));
    if (holds === "data" && !isRun) return coverage;
    const rule = holds === "files" && !isRun ? "unread-archive" : "unread-executable";
    const message = `Is ${description}${isRun ? " that a command runs" : ""}, and was not read.`;
    this.collector.flag(rule, { file: path, line: 1 }, `sha256:${sha256}`, message);
    return { ...coverage, unreadCode: true };
  }
}
