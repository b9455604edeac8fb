import { Workspace } from "./workspace.js";
interface LiveOptions {
    dryRun?: boolean;
    onEvents?(events: {
        name: string;
        payload: object;
    }[]): unknown;
    onWarning?(message: string): void;
}
interface BoardOptions extends LiveOptions {
    port?: number;
}
interface Board {
    url: string;
    port: number;
    close(): Promise<void>;
}
declare function startBoard(workspace: Workspace, options?: BoardOptions): Promise<Board>;
export { startBoard };
export type { Board, BoardOptions };
