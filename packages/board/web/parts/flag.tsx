import type { VNode } from "preact";

const [NAVY, BLUE, RED, YELLOW, WHITE, TEAL, GREY] = [
  "#1d3d5f",
  "#2f6fd0",
  "#e2502b",
  "#f6c33c",
  "#fff",
  "#17909a",
  "#8394a5",
];

/** Each type of skill flies a signal flag: a field, a charge and its shape, told apart without colour. */
const FLAGS: Record<string, [string, string, string]> = {
  skill: [NAVY, WHITE, "M4.5 5H14l-3 4 3 4H4.5z"],
  os: [RED, YELLOW, "M7 0h4v7h7v4h-7v7H7v-7H0V7h7z"],
  agent: [YELLOW, RED, "M0 0h18v18z"],
  expert: [WHITE, RED, "M9 0l9 9-9 9-9-9z"],
  partner: [YELLOW, BLUE, "M9 0h9v18H9z"],
  service: [BLUE, WHITE, "M0 6h18v6H0z"],
  connector: [TEAL, WHITE, "M0 0h2.5L18 15.5V18h-2.5L0 2.5zM18 0v2.5L2.5 18H0v-2.5L15.5 0z"],
  workflow: [YELLOW, NAVY, "M9 0h9v9H9zM0 9h9v9H0z"],
  tool: [GREY, WHITE, "M9 5a4 4 0 100 8 4 4 0 000-8z"],
};

export function Flag({ type, large }: { type: string; large?: boolean }): VNode {
  const [field, charge, shape] = FLAGS[type] ?? [GREY, GREY, ""];
  return (
    <svg
      class={large ? "flag large" : "flag"}
      viewBox="0 0 18 18"
      width="18"
      height="18"
      aria-hidden="true"
    >
      <rect width="18" height="18" fill={field} />
      <path d={shape} fill={charge} />
    </svg>
  );
}
