import { HOLE, UNKNOWN, type Value } from "@skillberth/syntax";
import { contact, listen } from "../flow/effects.js";
import { readFile } from "../flow/files.js";
import { hostsOfAddress } from "../flow/hosts.js";
import { isSecretName } from "../flow/marks.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { firstOperand, type Invocation, valuesOf } from "./invocation.js";

/** `docker run` has too many options with a value to list, so these are the others. */
const TAKES_VALUE =
  /^(?!-[ditqaP]+$|--(?:rm|detach|interactive|tty|privileged|init|read-only|quiet|publish-all|no-healthcheck|password-stdin|nv)$)[^=]+$/;
const IMAGE = /^((?:[a-z\d][\w.-]{0,99}(?::\d+)?\/){0,5}[a-z][a-z\d._-]{0,99})(?:[:@]\S*)?$/;

const OFFICIAL =
  /^(?:alpine|busybox|debian|ubuntu|fedora|python|node|golang|ruby|rust|redis|postgres|mysql|mongo|nginx|rabbitmq|neo4j|hello-world)$/;

/** docker and its kin. What runs within a container is not followed. */
export function containerTool({ scan, extent, words: all }: Invocation): Value {
  const [action = "", ...words] = all.slice(/^(?:container|image)$/.test(all[0] ?? "") ? 1 : 0);
  for (const path of valuesOf(/^--env-file$/, all)) readFile(scan, extent, path);
  if (!/^(?:run|create|pull|push|login)$/.test(action)) return UNKNOWN;

  let at = firstOperand(words, TAKES_VALUE);
  // Something unknown that options follow stands for more options.
  while (words[at] === HOLE && /^-|^[\w.-]+\.\w+\/\S+:/.test(words[at + 1] ?? ""))
    at = firstOperand(words, TAKES_VALUE, at + 1);
  const [options, operand = ""] = [words.slice(0, at), words[at]];
  if (action === "login" || action === "push") contact(scan, extent, hostsOfAddress(operand));
  else recordImage(scan, extent, operand);
  if (action !== "run" && action !== "create") return UNKNOWN;

  for (const port of valuesOf(/^(?:-p|--publish)$/, options)) listen(scan, extent, [port]);
  for (const name of valuesOf(/^(?:-e|--env)$/, options))
    if (/^\w+$/.test(name) && isSecretName(name)) scan.can("env", name, extent.from);
  return UNKNOWN;
}

export function recordImage(scan: Scan, extent: Extent, reference: string): void {
  if (reference.includes("/")) contact(scan, extent, hostsOfAddress(reference));
  const name = IMAGE.exec(reference)?.[1];
  // A bare name with no tag is mostly of an image that was just built.
  if (name && (/[/:]/.test(reference) || OFFICIAL.test(name)))
    scan.can("package", `docker:${name}`, extent.from);
}
