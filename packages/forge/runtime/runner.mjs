// Loads one handler or hook in a process of its own and answers one request. Whatever that code
// prints, throws or ends, Skillberth's process is not harmed.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const ACTIONS = {
  describe(module) {
    const operations = Object.entries(module.operations ?? {}).map(([name, operation]) => {
      if (typeof (operation?.run ?? operation) !== "function") {
        throw new Error(`the operation ${name} has no run function`);
      }
      const options = Object.entries(operation.options ?? {}).map(([option, about]) => {
        if (about?.type !== "string" && about?.type !== "boolean") {
          throw new Error(`the option --${option} of ${name} needs the type "string" or "boolean"`);
        }
        return { name: option, type: about.type, description: String(about.description ?? "") };
      });
      return { name, description: String(operation.description ?? ""), options };
    });
    const functions = Object.keys(module).filter((name) => typeof module[name] === "function");
    return { description: String(module.description ?? ""), operations, functions };
  },
  operate({ operations }, { operation, call }) {
    const chosen = operations[operation];
    return typeof chosen === "function" ? chosen(call) : chosen.run(call);
  },
  async notify(module, { payloads, call }) {
    const failures = new Set();
    for (const payload of payloads) {
      try {
        await module[call.event](payload, call);
      } catch (error) {
        failures.add(String(error?.message ?? error));
      }
    }
    if (failures.size > 0) throw new Error([...failures].slice(0, 5).join("; "));
    return true;
  },
};

/** A failed import does not tell the line, but Node's syntax check does. It runs nothing. */
function placeOfSlip(url) {
  const { stderr } = spawnSync(process.execPath, ["--check", fileURLToPath(url)]);
  const line = /^.*:(\d+)\r?\n/.exec(stderr ?? "")?.[1];
  return line ? ` on line ${line}` : "";
}

const [request] = await once(process, "message");
// An operation that waits on nothing must end the process, not hang it.
process.channel.unref();

let reply;
try {
  const exported = await import(request.url);
  const result = await ACTIONS[request.action]({ ...exported.default, ...exported }, request);
  reply = { result: JSON.parse(JSON.stringify(result) ?? "null") };
} catch (error) {
  reply = {
    failure:
      error instanceof SyntaxError
        ? `${error}${placeOfSlip(request.url)}`
        : String(error?.message ?? error),
  };
}
process.send({ skillberth: reply }, () => {
  // Only an operation may leave work running, such as a server.
  if (request.action !== "operate" || "failure" in reply) process.exit(0);
});
