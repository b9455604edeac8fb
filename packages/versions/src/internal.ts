// For the other Skillberth packages. None of it is promised to stay.

export { describeDeprecation } from "./deprecation.js";
