import { Download, File, FilePlus, FileTerminal, Folder } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Detail, FileContent, Vetting } from "../../../src/wire.js";
import { downloadFile } from "../../core/api.js";
import { useResource } from "../../core/resource.js";
import { navigate, skillPath, useRoute } from "../../core/router.js";
import { size } from "../../core/words.js";
import { Dialog } from "../../parts/dialog.js";
import { Icon } from "../../parts/icon.js";
import { type Mark, marksIn } from "../../parts/marks.js";
import { isPicture, Picture } from "../../parts/picture.js";
import { Empty, Failure, Loading } from "../../parts/states.js";
import { Plain } from "../../parts/text.js";
import { ActionButton } from "../../parts/toasts.js";
import { TextFile } from "./text-file.js";

export function Files({ skill, report }: { skill: Detail; report?: Vetting["report"] }): VNode {
  const { id, entry, omitted } = skill;
  const { file: path = entry } = useRoute().query;
  const [adding, setAdding] = useState(false);
  const add = async (form: FormData): Promise<void> =>
    navigate(skillPath(id, "files", { file: `${form.get("path")}` }));
  return (
    <div class="files">
      <nav class="card" aria-label="Files">
        {byFolder(skill).map(([folder, members]) => (
          <div key={folder}>
            {folder && (
              <p class="folder" title={folder}>
                <Icon of={Folder} />
                <span class="clip">
                  <Plain text={folder.slice(0, -1)} />
                </span>
              </p>
            )}
            {members.map((file) => {
              const worst = marksIn(file.path, report).find(({ tone }) => tone !== "quiet");
              return (
                <a
                  key={file.path}
                  href={skillPath(id, "files", { file: file.path })}
                  aria-current={file.path === path ? "page" : undefined}
                  title={`${file.path}, ${size(file.size)}`}
                >
                  <Icon of={file.executable ? FileTerminal : File} />
                  <span class="grow clip">
                    <Plain text={file.path.slice(folder.length)} />
                  </span>
                  {worst && <i class={`dot ${worst.tone}`} title={worst.label} />}
                </a>
              );
            })}
          </div>
        ))}
        {omitted.map(({ path, reason }) => (
          <small key={path}>
            <Plain text={`${path} is left out: ${reason}`} />
          </small>
        ))}
        {skill.editable && !skill.flat && (
          <button type="button" class="button bare" onClick={() => setAdding(true)}>
            <Icon of={FilePlus} />
            New file
          </button>
        )}
      </nav>
      <OpenFile key={path} skill={skill} path={path} marks={marksIn(path, report)} />
      {adding && (
        <Dialog
          title="New file"
          confirm="Start writing"
          submit={add}
          onClose={() => setAdding(false)}
        >
          <label class="field">
            Path within the skill
            <input name="path" required placeholder="references/notes.md" autocomplete="off" />
          </label>
        </Dialog>
      )}
    </div>
  );
}

/** The top folder comes first, with the entry file at its head. A folder's name ends in a slash. */
function byFolder({ files, entry }: Detail): [folder: string, files: Detail["files"]][] {
  const folders = new Map<string, Detail["files"]>();
  for (const file of files) {
    const folder = file.path.slice(0, file.path.lastIndexOf("/") + 1);
    const members = folders.get(folder) ?? [];
    if (file.path === entry) members.unshift(file);
    else members.push(file);
    folders.set(folder, members);
  }
  return [...folders].sort(([left], [right]) => left.localeCompare(right));
}

function OpenFile({ skill, path, marks }: { skill: Detail; path: string; marks: Mark[] }): VNode {
  const { id } = skill;
  const { data, problem } = useResource<FileContent>(skillPath(id, "file", { path }));
  const isAbsent = skill.editable && problem?.code.endsWith("-not-found");
  if (!data && !isAbsent) return problem ? <Failure problem={problem} /> : <Loading />;
  if (!data || data.text !== null) {
    return (
      <TextFile
        {...{ skill, path, marks }}
        stored={{ text: data?.text ?? "", hash: data?.hash ?? null }}
      />
    );
  }

  const source = skillPath(id, "bytes", { path });
  return (
    <div class="card preview">
      {isPicture(path) ? (
        <Picture key={data.hash} source={source} alt={path} />
      ) : (
        <Empty icon={File} title="This file is not text, or too large to show" />
      )}
      <ActionButton icon={Download} act={() => downloadFile(source, path)}>
        Download {size(data.size)}
      </ActionButton>
    </div>
  );
}
