import { useLayoutEffect, useRef } from "preact/hooks";

/** Plain keys that act anywhere on the page, unless they are being typed into something. */
export function useKeys(acts: Record<string, () => void>): void {
  const latest = useRef(acts);
  latest.current = acts;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const act = latest.current[event.key];
      const isTyping = (event.target as Element).closest?.(
        "input:not([type=checkbox]), textarea, select, dialog, .editor",
      );
      if (!act || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
