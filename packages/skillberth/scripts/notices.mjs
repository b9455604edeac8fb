// A bundle holds other people's packages, whose licences ask that their text goes with them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** An esbuild plugin, to be shared by the builds of one program, and what writes its findings. */
export function collectNotices() {
  const folders = new Set();
  const plugin = {
    name: "notices",
    setup({ initialOptions, onEnd }) {
      initialOptions.metafile = true;
      onEnd(({ metafile }) => {
        for (const input of Object.keys(metafile?.inputs ?? {})) {
          const [folder] = PACKAGE_FOLDER.exec(input) ?? [];
          if (folder) folders.add(folder);
        }
      });
    },
  };
  const write = (file) => {
    const notices = [...new Set([...folders].map(noticeOf))].sort();
    writeFileSync(file, ["# Licences of bundled packages", ...notices].join("\n\n"));
  };
  return { plugin, write };
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`## ${name} ${version} (${license ?? "see its text"})`, ...texts].join("\n\n");
}
