export { createVetter, type Vetter, type VetterOptions } from "./vetter.js";
