import { sha256 } from "@skillberth/bundle";
import { SkillberthError } from "@skillberth/schema";

/**
 * Reads `i/n`, and returns whether a skill belongs to that shard. It goes by a hash of the skill's
 * path in its source, so jobs agree without talking, and a new skill moves no other.
 */
export function shardFilter(shard: string): (path: string) => boolean {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) {
    throw new SkillberthError({
      kind: "usage",
      code: "shard-invalid",
      message: `"${shard}" is not a shard.`,
      hint: "Write i/n with i from 1 to n, such as 2/4.",
    });
  }
  return (path) => Number.parseInt(sha256(path).slice(0, 8), 16) % count === index - 1;
}
