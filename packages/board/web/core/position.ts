// Brings back the scroll position and the focus of a page that is returned to or reloaded. The
// browser would try only once, before the page has its data.
import { recall, remember } from "./store.js";

interface Position {
  top: number;
  /** A selector for what had the focus. */
  focus: string | null;
}

/** How long a page may go without growing before the attempt is given up. */
const PATIENCE_MS = 5000;

let entry = entryId();
let giveUp = (): void => {};

history.scrollRestoration = "manual";
addEventListener("pagehide", leavePosition);
for (const act of ["wheel", "touchstart", "pointerdown", "keydown"]) {
  addEventListener(act, () => giveUp(), { passive: true });
}
returnToPosition();

/** Names the history's present entry. */
function entryId(): string {
  if (!history.state?.id) history.replaceState({ id: crypto.randomUUID() }, "");
  return history.state.id;
}

export function leavePosition(): void {
  giveUp();
  const position: Position = { top: scrollY, focus: selectorFor(document.activeElement) };
  remember("session", `position ${entry}`, JSON.stringify(position));
}

/** Call it once the address is the new one. A page that was never left has no position. */
export function returnToPosition(): void {
  entry = entryId();
  const position: Position | null = JSON.parse(recall("session", `position ${entry}`) ?? "null");
  if (!position) return;

  let [height, deadline, frame] = [0, 0, 0];
  const attempt = (now: number): void => {
    const { scrollHeight } = document.documentElement;
    if (scrollHeight !== height) [height, deadline] = [scrollHeight, now + PATIENCE_MS];
    const focus = position.focus && document.querySelector<HTMLElement>(position.focus);
    if (focus) focus.focus({ preventScroll: true });
    scrollTo(0, position.top);
    const isLoading = document.querySelector(".loading") !== null;
    const isThere = Math.abs(scrollY - position.top) < 1 && (focus || !position.focus);
    if (isLoading || (!isThere && now < deadline)) frame = requestAnimationFrame(attempt);
  };
  giveUp = () => cancelAnimationFrame(frame);
  frame = requestAnimationFrame(attempt);
}

function selectorFor(element: Element | null): string | null {
  if (element?.id) return `#${CSS.escape(element.id)}`;
  const href = element?.closest("main") && element.getAttribute("href");
  return href ? `main a[href="${CSS.escape(href)}"]` : null;
}
