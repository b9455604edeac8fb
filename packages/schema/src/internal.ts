// For the other Skillberth packages. None of it is promised to stay.

export { hinted, onStepWorded, remedied, reworded } from "./advice/advice.js";
export type { RepeatOption, StepValue } from "./advice/vocabulary.js";
export { conflictSides } from "./documents/conflict.js";
export { expected, refused, unsafe, usage } from "./failures.js";
export { withImpliedHeader } from "./header/implied.js";
export { agentKeysMovedBy } from "./header/migrate.js";
export { parseYaml } from "./header/yaml.js";
export { groupBy, listSome } from "./lists.js";
export { asText, holdsText, sentence } from "./text.js";
export { checkPortability } from "./validate/check-files.js";
export { gradeFor, isMutable } from "./validate/codes.js";
