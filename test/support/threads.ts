import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { ThreadReport } from "@skillberth/workspace";
import { onTestFinished } from "vitest";

/** Fills with the report of each second thread that closes during this test. */
export function threadReports() {
  const reports: ThreadReport[] = [];
  const keep = (report: unknown) => void reports.push(report as ThreadReport);
  subscribe("skillberth:thread:closed", keep);
  onTestFinished(() => void unsubscribe("skillberth:thread:closed", keep));
  return reports;
}

const SPY = `
  import { subscribe } from "node:diagnostics_channel";
  import { syncBuiltinESMExports } from "node:module";
  import os from "node:os";
  import v8 from "node:v8";
  os.availableParallelism = () => 2;
  const { setFlagsFromString } = v8;
  v8.setFlagsFromString = (flag) => (console.error("flag", flag), setFlagsFromString(flag));
  syncBuiltinESMExports();
  subscribe("skillberth:thread:closed", ({ answered }) => console.error("answered", answered));
`;

/** Makes another process see two cores, and say on stderr what its threads did and its V8 flags. */
export const SPYING = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(SPY)}` };

export function answeredIn(stderr: string) {
  return Number(/^answered (\d+)$/m.exec(stderr)?.[1]);
}
