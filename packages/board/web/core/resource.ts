import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "../../src/wire.js";
import { api, problemOf } from "./api.js";
import { changes, refetch } from "./pulse.js";
import { useStore } from "./store.js";

export interface Resource<T> {
  data: T | null;
  problem: Problem | null;
  /** What `data` is the answer to. It lags behind while another is fetched. */
  key: string | null;
}

/** Loads once for each key. An older answer never replaces a newer one. */
export function useLoaded<T>(key: string, load: () => Promise<T>, again = 0): Resource<T> {
  const [state, setState] = useState<Resource<T>>({ data: null, problem: null, key: null });
  const order = useRef({ asked: 0, shown: 0 }).current;
  useLayoutEffect(() => {
    const turn = ++order.asked;
    const show = (data: T | null, problem: Problem | null): void => {
      if (turn < order.shown) return;
      order.shown = turn;
      // What is on the screen stays while the server is away: it may hold an edit.
      const isAway = problem?.code === "unreachable" || problem?.code === "token-refused";
      setState((old) => (isAway && old.data && old.key === key ? old : { data, problem, key }));
    };
    load().then(
      (data) => show(data, null),
      (error) => show(null, problemOf(error)),
    );
  }, [key, again]);
  return state;
}

/** Follows a path of the API as the files change. */
export function useResource<T>(path: string): Resource<T> {
  const last = useRef<string | null>(null);
  const load = (): Promise<T> => {
    const again = last.current === path ? `${path.includes("?") ? "&" : "?"}again` : "";
    last.current = path;
    return api<T>(path + again);
  };
  return useLoaded(path, load, useStore(changes));
}

export interface Action {
  busy: boolean;
  problem: Problem | null;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** Something that the user set off, with its failure. */
export function useAction(onProblem?: (problem: Problem) => void): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false, problem: null });
  const isRunning = useRef(false);
  const run: Action["run"] = async (work) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true, problem: null });
    const problem = await work().then(() => null, problemOf);
    isRunning.current = false;
    setState({ busy: false, problem });
    if (problem) onProblem?.(problem);
    refetch();
  };
  return { ...state, run };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Skills Board`;
  }, [title]);
}
