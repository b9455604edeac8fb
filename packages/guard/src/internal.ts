// For the other Skillberth packages. None of it is promised to stay.

export { withShortHookLines } from "./hook/line.js";
export { unguarded } from "./installed.js";
export { callHash, dropIfOld, type GuardEvent, logFiles, readLog } from "./log.js";
export { isGuarded, usesOf } from "./uses.js";
