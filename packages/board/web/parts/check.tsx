import { RefreshCw } from "lucide";
import type { VNode } from "preact";
import { api } from "../core/api.js";
import { ActionButton } from "./toasts.js";

export function CheckButton(): VNode {
  return (
    <ActionButton
      icon={RefreshCw}
      title="Ask every source and the registry, which may use the network"
      act={() => api("/check", {})}
    >
      Check for updates
    </ActionButton>
  );
}
