// The parts of npm's libraries that are used here. They ship no types.
declare module "@npmcli/config" {
  export default class Config {
    constructor(options: object);
    load(): Promise<void>;
    flat: Record<string, unknown>;
  }
}

declare module "@npmcli/config/lib/definitions/index.js" {
  const definitions: { definitions: object; shorthands: object; flatten: unknown };
  export default definitions;
}

declare module "@npmcli/agent" {
  export function getAgent(url: string, options: object): unknown;
}

declare module "npm-registry-fetch" {
  const npmFetch: {
    (path: string, options: object): Promise<unknown>;
    pickRegistry(name: string, options: object): string;
    getAuth(url: string, options: object): Record<"token" | "auth" | "cert" | "key", string | null>;
  };
  export default npmFetch;
}

declare module "libnpmpublish" {
  export function publish(manifest: object, tarball: Buffer, options: object): Promise<unknown>;
}

declare module "npm-pick-manifest" {
  export default function pickManifest<T>(
    packument: { name: string; versions: Record<string, T> },
    wanted: string,
    options: object,
  ): T;
}
