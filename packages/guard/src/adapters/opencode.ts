import { type Adapter, type Gate, optionalText, recordAt, textAt } from "./adapter.js";

export const openCode: Adapter = {
  id: "opencode",
  title: "OpenCode",
  registrations: [
    { gate: "skill", event: "tool.execute.before", matcher: "skill" },
    { gate: "files", event: "tool.execute.before", matcher: "bash|read|grep" },
  ],
  file: {
    project: ".opencode/plugins/skillberth-guard.js",
    user: "$XDG_CONFIG_HOME/opencode/plugins/skillberth-guard.js",
  },
  additions: (lineFor) => [{ kind: "file", value: plugin(lineFor) }],

  read(input, gate) {
    const [tool, id] = [recordAt(input, "toolArgs"), optionalText(input.id)];
    if (gate === "files") return { tool, id };
    const startedAt = Number(input.startedAt);
    const session = startedAt ? { id: String(startedAt), startedAt } : undefined;
    return { names: [textAt(tool, "name")], id, session };
  },
  refusal: (reason) => ({ decision: "deny", reason }),
  probe: (name) => ({ gate: "skill", input: { toolArgs: { name } } }),

  offSwitch: ({ name }, installedFor) =>
    // Its keys are patterns, so a name with a wildcard would turn other skills off.
    /[*?]/.test(name)
      ? null
      : {
          file: `${installedFor === "user" ? "$XDG_CONFIG_HOME/opencode/" : ""}opencode.json`,
          addition: { kind: "key", at: ["permission", "skill", name], value: "deny" },
        },
};

/** It has plugins in place of hooks, so this one runs the line that the other agents run. */
function plugin(lineFor: (gate: Gate) => string): string {
  return `// Skillberth's guard. Do not edit it: it is replaced whole.
import { execFile } from "node:child_process";

const LINES = {
  skill: ${JSON.stringify(lineFor("skill"))},
  files: ${JSON.stringify(lineFor("files"))},
};

export const SkillberthGuard = async ({ directory: cwd }) => {
  const startedAt = Date.now();
  const ask = (gate, id, toolArgs) =>
    new Promise((goAhead, refuse) => {
      const child = execFile("sh", ["-c", LINES[gate]], { cwd }, (error, stdout, stderr) => {
        const isAnswer = !error || error.code === 2;
        if (!isAnswer) return gate === "skill" ? refuse(error) : goAhead();
        const reason = error ? stderr : /^\\{.*\\}$/m.test(stdout) && JSON.parse(stdout).reason;
        return reason ? refuse(new Error(reason)) : goAhead();
      });
      child.stdin.on("error", () => {}).end(JSON.stringify({ cwd, startedAt, id, toolArgs }));
    });
  return {
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (tool === "skill") await ask("skill", sessionID + callID, args);
      if (["bash", "read", "grep"].includes(tool)) await ask("files", sessionID + callID, args);
    },
    "command.execute.before": ({ command }) => ask("skill", undefined, { name: command }),
  };
};
`;
}
