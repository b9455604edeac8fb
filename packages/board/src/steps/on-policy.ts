// The buttons that change what agents may use.
import { type ScopeKind, type Step, skillPath } from "../wire.js";
import { asking, type Named, OPTIONAL_REASON } from "./ask.js";

export const ON_POLICY = {
  quarantine: (id: string, name: string): Step =>
    asking("Move to quarantine", {
      title: `Move ${name} to quarantine?`,
      text: "It moves, unchanged, to where no agent looks. The Archive page brings it back.",
      path: skillPath(id, "quarantine"),
      body: {},
      fields: [{ name: "reason", label: "Reason" }],
      danger: true,
    }),
  unquarantine: (id: string, name: string): Step =>
    asking("Put back", {
      title: `Put ${name} back?`,
      text: "It returns to the folder that it was taken from, where agents will find it.",
      path: "/archive/unquarantine",
      body: { id },
    }),
  unblock: (id: string, name: string, reach: string): Step =>
    asking("Unblock", {
      title: `Unblock ${name}?`,
      text: `This lifts the ban on ${reach}. It approves nothing.`,
      path: "/decisions/unblock",
      body: { id },
    }),
  revoke: ({ name, scope }: Named, digest: string): Step =>
    asking("Revoke", {
      title: `Revoke the approval of ${name}?`,
      text: "Every review of these bytes is withdrawn. Installed copies stay, and wait for a review.",
      path: "/decisions/revoke",
      body: { scope, digest },
      fields: [OPTIONAL_REASON],
      danger: true,
    }),

  trust: (scope: ScopeKind, value?: string): Step =>
    asking("Trust a source or key", {
      title: "Trust a source or key",
      text: `What comes from it, or is signed by it, then needs no review ${scope === "user" ? "in any of your projects" : "in this project"}, unless vetting blocks.`,
      path: "/decisions/trust",
      body: { scope },
      fields: [{ name: "value", label: "Source, public key or certificate file", value }],
    }),
  distrust: (scope: ScopeKind, value: string, name: string): Step =>
    asking("Stop trusting", {
      title: `Stop trusting ${name}?`,
      text: "What was installed from it stays, and waits for a review.",
      path: "/decisions/distrust",
      body: { scope, value },
      danger: true,
    }),
  makeKey: (): Step =>
    asking("Make a key", {
      title: "Make a signing key?",
      text: "It can sign what you publish and, once its public half is listed among the approvers, your reviews.",
      path: "/decisions/keygen",
      body: {},
    }),

  guardOn: (agent: string, scope: ScopeKind, label = "Turn on"): Step =>
    asking(label, {
      title: `Guard ${agent}?`,
      text: `A hook in its ${scope} settings will refuse each skill that policy does not allow.`,
      path: "/agents/guard",
      body: { agent, scope, on: true },
    }),
  guardOff: (agent: string, scope: ScopeKind): Step =>
    asking("Turn off", {
      title: `Stop guarding ${agent}?`,
      text: `The hook leaves its ${scope} settings, and it will use any skill in its folders.`,
      path: "/agents/guard",
      body: { agent, scope, on: false },
      danger: true,
    }),
  managedGuard: (agent: string): Step =>
    asking("Download the settings", {
      title: `Managed settings for ${agent}`,
      text: "Only an administrator can write that file. Give them this one to merge into it.",
      path: "/agents/managed",
      body: { agent },
    }),
};
