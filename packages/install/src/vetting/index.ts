export { shardFilter } from "./shard.js";
export { createVetter, type Vetter, type VetterOptions } from "./vetter.js";
