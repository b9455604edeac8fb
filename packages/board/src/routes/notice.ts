// What a skill's page says of its state, and the ways on from there.
import { folderNameOf } from "@skillberth/discover";
import { type Inspection, isRenamable, pathOf, type Skill } from "@skillberth/library";
import type { LiveLibrary } from "../live/live.js";
import type { Rows } from "../live/rows.js";
import { link, STEPS } from "../steps/questions.js";
import {
  type Detail,
  type Notice,
  reviewPath,
  type Step,
  type Subject,
  skillPath,
} from "../wire.js";
import { releaseNotices } from "./release.js";
import { banNotice } from "./rulings.js";

/** What a fresh reading of its files gave, where there was one. */
type Found = Pick<Skill, "state" | "trust"> & Partial<Pick<Inspection, "lock" | "placed" | "ban">>;

export class Ways {
  readonly #id: string;
  /** Its name in the lock, or the one that it had there. */
  readonly #named: Pick<Subject, "name" | "scope">;

  constructor(
    private readonly live: LiveLibrary,
    private readonly rows: Rows,
    private readonly skill: Skill,
    private readonly found: Found = skill,
  ) {
    const name = live.centrals.lockedAs(skill)?.name ?? folderNameOf(skill);
    this.#id = rows.idOf(skill);
    this.#named = { name, scope: skill.scope };
  }

  describe(): Pick<Detail, "notices" | "steps" | "review"> {
    const { ban } = this.found;
    const notices = [
      ban && banNotice(this.live.workspace, ban),
      this.#onState(),
      ...this.rows.twinsOf(this.skill).map((twin) => this.#onTwin(twin)),
      ...this.#onRelease(),
      this.#onName(),
      this.#onNeeds(),
    ].filter((notice): notice is Notice => Boolean(notice));
    const offered = new Set(notices.flatMap(({ steps }) => steps.map(({ label }) => label)));
    const steps = this.#steps().filter(({ label }) => !offered.has(label));
    return { notices, steps, review: this.#review() };
  }

  #steps(): Step[] {
    const { name, distribution } = this.skill;
    // Without its standing, nobody knows whose it is.
    if (this.found.state === null) return [];
    if (distribution === "installed") return [STEPS.remove(this.#named)];
    if (distribution === "own") return [...this.#rename(), ...this.#handOut()];
    if (distribution !== "unmanaged") return this.#rename();
    const adopt = this.found.trust === "trusted" ? [STEPS.adopt(this.#named)] : [];
    return [...this.#rename(), ...adopt, STEPS.quarantine(this.#id, name)];
  }

  #handOut(): Step[] {
    const { broken, scope } = this.skill;
    if (broken || this.found.trust === "blacklisted") return [];
    // By its name it is installed as it would be exported, with its tools.
    const source = this.#id === this.skill.name ? this.#id : pathOf(this.skill);
    const install = reviewPath({ kind: "source", scope, name: "", source });
    return [link("Install", install), STEPS.publish(this.#id), STEPS.export(this.#id)];
  }

  #rename(suggestion?: string): Step[] {
    return isRenamable(this.skill) ? [STEPS.rename(this.#id, this.skill.name, suggestion)] : [];
  }

  /** The lock's bytes, else the update, else those on disk. */
  #review(): Detail["review"] {
    const { skill, rows } = this;
    const { state, trust } = this.found;
    if (state === "missing" || state === "stale") {
      return { label: "Review and restore", subject: { ...this.#named, kind: "locked" } };
    }
    if (this.live.centrals.lockedAs(skill) && rows.has(skill, "outdated")) {
      const latest = this.live.centrals.of(skill)?.outOfRange ? "yes" : undefined;
      return { label: "Review the update", subject: { ...this.#named, kind: "update", latest } };
    }
    if (state === "own" && trust === "gold") return null;
    return {
      label: "Review",
      subject: { kind: "folder", scope: skill.scope, name: pathOf(skill) },
    };
  }

  #onState(): Notice | null {
    const review = "“Review and restore” shows the locked bytes, and puts them in place.";
    switch (this.found.state) {
      case "missing":
        return warning("The lock wants it here, and there is no skill.", review);
      case "stale":
        return warning("The lock wants another version than this one.", review);
      case "removed":
        return warning("The lock no longer wants it here.", "Agents can still load it.", [
          STEPS.adopt(this.#named),
          STEPS.remove(this.#named),
        ]);
      case "edited":
        return this.#onEdits();
      default:
        if (!this.skill.behind) return null;
        return warning(
          "The own skill that it was installed from has changed since.",
          "“Review the update” brings it in step.",
        );
    }
  }

  #onEdits(): Notice {
    const { lock, placed, trust } = this.found;
    const folder = { kind: "folder", scope: this.skill.scope, name: pathOf(this.skill) } as const;
    const isAllowed = trust === "trusted" || trust === "gold";
    const steps = [
      link("See the edit", skillPath(this.#id, "edits")),
      ...(isAllowed ? [] : [link("Keep and review it", reviewPath(folder))]),
      STEPS.discardEdits(this.#named),
    ];
    if (!lock || !placed || lock.digest === placed.digest) {
      return warning("It was edited after it was installed.", "An update keeps the edits.", steps);
    }
    const merge = link("Review and merge", reviewPath({ ...this.#named, kind: "locked" }));
    const message = "It was edited here, and the lock has moved on to another version.";
    return warning(message, "The edits can be merged into that version.", [merge, ...steps]);
  }

  #onTwin(twin: Skill): Notice | null {
    if (twin.state === "in-step") return null;
    const { id, place, state, trust } = this.rows.rowOf(twin);
    const doubt = trust === "untrusted" || trust === "blacklisted" ? ` and ${trust}` : "";
    const open = link("Open that copy", skillPath(id));
    return warning(`The copy in ${place} is ${state}${doubt}.`, "", [open]);
  }

  #onRelease(): Notice[] {
    const { centrals } = this.live;
    const answer = centrals.of(this.skill);
    const source = centrals.lockedAs(this.skill)?.entry.source;
    return answer ? releaseNotices(answer, { ...this.#named, id: this.#id, source }) : [];
  }

  #onName(): Notice | null {
    const { name, shadowedBy, broken, reason, state } = this.skill;
    if (state === "missing") return null;
    if (broken) return { tone: "bad", message: "Broken.", detail: reason ?? "", steps: [] };
    const winner = this.rows.catalogue.skills.find(({ entry }) => entry === shadowedBy);
    if (winner && this.rows.has(this.skill, "shadowed")) {
      const { id, place } = this.rows.rowOf(winner);
      const open = link("Open that one", skillPath(id));
      return warning("Shadowed.", `${place} has the same name, and wins.`, [
        open,
        ...this.#rename(""),
      ]);
    }
    const folder = folderNameOf(this.skill);
    if (folder === name || !isRenamable(this.skill)) return null;
    return warning(
      `It calls itself ${name}, and lies in ${folder}.`,
      "Some agents go by the one, and some by the other.",
      this.#rename(),
    );
  }

  #onNeeds(): Notice | null {
    const lacks = this.rows.directory.lacksOf(this.skill);
    if (lacks.length === 0) return null;
    const find = STEPS.read("Review a source", { scope: this.skill.scope, name: lacks[0] ?? "" });
    return warning(`It needs ${lacks.join(", ")}.`, "No such skill is here.", [find]);
  }
}

function warning(message: string, detail: string, steps: Step[] = []): Notice {
  return { tone: "warn", message, detail, steps };
}
