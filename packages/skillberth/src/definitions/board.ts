import type { CommandDefinition } from "../cli/command.js";

export const BOARD_COMMANDS: CommandDefinition[] = [
  {
    name: "board",
    summary: "See, review and edit the library in a browser",
    details:
      "Serves on 127.0.0.1 until it is stopped, and prints the address to open, which holds a token for this run. With --dry-run the board changes nothing.",
    options: [
      {
        flags: "--port <number>",
        description: "the port to listen on, 8000 by default; 0 takes a free one",
        integer: true,
      },
    ],
    examples: ["board", "board --port 0"],
    load: () => import("../commands/board.js"),
  },
];
