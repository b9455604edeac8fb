import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkAgainstSchema, systemCode } from "@skillberth/schema";
import type { VetReport } from "../report.js";

export interface ReportCache {
  get(digest: string): VetReport | null;
  put(report: VetReport): void;
}

/**
 * One file per digest. A report can always be made again, so an entry that is missing, torn or
 * of another format is a miss, and a folder that cannot be written costs only time.
 */
export function openReportCache(folder: string): ReportCache {
  const pathOf = (digest: string): string => join(folder, `${digest.replace(":", "-")}.json`);
  return {
    get(digest) {
      try {
        // Looking first is far cheaper than the error.
        if (!existsSync(pathOf(digest))) return null;
        const entry = JSON.parse(readFileSync(pathOf(digest), "utf8"));
        const sound = checkAgainstSchema("vet-cache", entry).length === 0;
        return sound && entry.report.digest === digest ? entry.report : null;
      } catch {
        return null;
      }
    },
    put(report) {
      try {
        mkdirSync(folder, { recursive: true });
        writeFileSync(pathOf(report.digest), JSON.stringify({ formatVersion: 1, report }));
      } catch (error) {
        if (!systemCode(error)) throw error;
      }
    },
  };
}
