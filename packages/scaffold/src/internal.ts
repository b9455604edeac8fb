// For the other Skillberth packages. None of it is promised to stay.

export { originOfProgram } from "./distribution.js";
export { stageFiles } from "./plan.js";
