import { describe, expect, test } from "vitest";
import { workIn } from "../src/evidence/commands.js";

const work = (text: string, path = "session.log") =>
  workIn([{ text, cut: false, evidence: { path, sha256: "" } }]);
const jsonl = (...records: object[]) => records.map((record) => JSON.stringify(record)).join("\n");

describe("a shell log", () => {
  test.each([
    ["a bare prompt", "$ make all\n+ added line\n# heading\n$ git push\n"],
    [
      "user and host",
      "me@box:~/a b$ make all\nme@example.com: 50% done\nroot@box:/# git push\nme@box:~$ \n",
    ],
    [
      "brackets and a virtual environment",
      "(venv) [me@box src]$ make all\n[me@box src]$ git push\n",
    ],
    [
      "JSON in its output",
      '[me@box src]$ make all\n3\n{"type": "function"}\n[me@box src]$ git push\n',
    ],
    ["no-break spaces from a web page", "$\u00a0make\u00a0all\n$ git push\n"],
    ["zsh", "me@mac src % make all\nme@mac src % git push\n"],
    ["PowerShell", "PS C:\\src> make all\r\nPS C:\\src> git push\r\n"],
    ["a trace", "+ make all\nbuilt\n++ git push\n"],
    ["zsh's history", ": 1700000000:0;make all\n: 1700000001:2;git push\n"],
    ["bash's history", "#1700000000\nmake all\n#1700000001\ngit push\n"],
    ["fish's history", "- cmd: make all\n  when: 1\n- cmd: git push\n"],
    ["numbered history", "  11  make all\n  12  ls -la\n  13  git push\n"],
    [
      "a recording",
      "\x1b]0;me@box: ~\x07\x1b[32mme@box\x1b[0m:~$ make alx\b\x1b[Kl\r\r\n\x1b[?2004h$ no\r\nme@box:~$ git push\r\n".replace(
        "$ no",
        "out",
      ),
    ],
  ])("with %s gives its commands", (_form, log) => {
    expect(work(log)).toEqual({
      commands: ["make all", "git push"],
      failed: [],
      tools: ["make", "git"],
      unread: 0,
    });
  });

  test("keeps continued lines and here-documents whole", () => {
    const { commands, tools } = work(
      "$ A=1 sudo tar c \\\n> x | gzip\n$ cat <<'END' >f\n> $ rm -rf x\n> END\n$ cd y\n",
    );
    expect(commands).toEqual([
      "A=1 sudo tar c \\\nx | gzip",
      "cat <<'END' >f\n$ rm -rf x\nEND",
      "cd y",
    ]);
    expect(tools).toEqual(["tar", "gzip", "cat"]);
  });

  test("is not seen in plain output", () => {
    expect(work("Build finished.\nIt cost $ 5.\n").commands).toEqual([]);
    expect(work("Changes:\n+ added a line\n- removed a line\n").commands).toEqual([]);
  });
});

describe("a transcript", () => {
  test("of Claude Code gives what ran, not what failed or was only said", () => {
    const call = (id: string, name: string, input: object) => ({
      message: { content: [{ type: "tool_use", id, name, input }] },
    });
    const text = jsonl(
      { message: { content: "Please run:\n$ rm -rf /tmp/x" } },
      call("1", "Bash", { command: "npm tset" }),
      { message: { content: [{ type: "tool_result", tool_use_id: "1", is_error: true }] } },
      call("2", "Bash", { command: "npm test" }),
      call("3", "Edit", { file_path: "a" }),
    );
    expect(work(`${text}\n{"torn`)).toEqual({
      commands: ["npm test"],
      failed: ["npm tset"],
      tools: ["npm", "The agent's Edit tool"],
      unread: 1,
    });
  });

  test("of Codex or a chat API gives what ran", () => {
    const call = (call_id: string, name: string, input: object) => ({
      payload: { type: "function_call", call_id, name, arguments: JSON.stringify(input) },
    });
    const text = jsonl(
      call("1", "shell", { command: ["bash", "-lc", "make all"] }),
      call("2", "exec_command", { cmd: "false" }),
      {
        payload: {
          type: "function_call_output",
          call_id: "2",
          output: "Process exited with code 1",
        },
      },
      call("3", "shell", { command: ["grep", "a b"] }),
      {
        tool_calls: [
          {
            type: "function",
            id: "4",
            function: { name: "terminal", arguments: '{"command":"git push"}' },
          },
        ],
      },
    );
    expect(work(text)).toMatchObject({
      commands: ["make all", "grep 'a b'", "git push"],
      failed: ["false"],
    });
  });

  /** The records that each agent writes for one command and its exit status. */
  const SHAPES: Record<string, (id: string, command: string, code: number) => object[]> = {
    "codex exec --json": (id, command, exit_code) => {
      const item = { id, type: "command_execution", command: `/bin/zsh -lc '${command}'` };
      return [
        { type: "item.started", item: { ...item, exit_code: null, status: "in_progress" } },
        { type: "item.completed", item: { ...item, exit_code } },
      ];
    },
    "Codex, whose command prints another's status": (call_id, cmd, code) => [
      { type: "function_call", call_id, name: "exec_command", arguments: JSON.stringify({ cmd }) },
      {
        type: "function_call_output",
        call_id,
        output: `Process exited with code ${code}\nOutput:\nExit code: 2\n{"exit_code": 2}`,
      },
    ],
    "Codex, with its result as JSON": (call_id, command, exit_code) => [
      { type: "local_shell_call", call_id, action: { command: ["bash", "-lc", command] } },
      {
        type: "function_call_output",
        call_id,
        output: JSON.stringify({ metadata: { exit_code } }),
      },
    ],
    "Gemini's stream": (tool_id, command, code) => [
      { type: "tool_use", tool_name: "run_shell_command", tool_id, parameters: { command } },
      { type: "tool_result", tool_id, status: code ? "error" : "success" },
    ],
    "Gemini's session": (id, command, code) => {
      const result = [{ functionResponse: { response: { output: `Exit Code: ${code}` } } }];
      const call = { id, name: "run_shell_command", args: { command }, status: "success", result };
      return [{ type: "gemini", toolCalls: [call] }];
    },
    Copilot: (toolCallId, command, code) => {
      const request = { toolCallId, name: "bash", arguments: { command }, type: "function" };
      const result = { content: `<exited with exit code ${code}>` };
      return [
        { type: "assistant.message", data: { toolRequests: [request] } },
        {
          type: "tool.execution_start",
          data: { toolCallId, toolName: "bash", arguments: { command } },
        },
        { type: "tool.execution_complete", data: { toolCallId, success: true, result } },
      ];
    },
    pi: (id, command, code) => [
      { message: { content: [{ type: "toolCall", id, name: "bash", arguments: { command } }] } },
      { message: { role: "toolResult", toolCallId: id, isError: code !== 0 } },
    ],
  };
  test.each(Object.entries(SHAPES))("of %s tells what worked from what failed", (_, shape) => {
    const text = jsonl(...shape("a", "npm tset", 1), ...shape("b", 'npm test "$A" | tail', 0));
    expect(work(text)).toEqual({
      commands: ['npm test "$A" | tail'],
      failed: ["npm tset"],
      tools: ["npm", "tail"],
      unread: 0,
    });
  });

  test("gives commands that a script or the user ran, and counts those it cannot tell", () => {
    const input = [`"make \\"all\\""`, "'git push'", `"rm " + name`]
      .map((cmd) => `text(await tools.exec_command({cmd: ${cmd}, workdir: "/"}));`)
      .join("\n");
    const text = jsonl(
      { payload: { type: "custom_tool_call", call_id: "1", name: "exec", input } },
      { message: { role: "user", content: "<bash-input> gh auth status</bash-input>" } },
    );
    expect(work(text)).toMatchObject({
      commands: ['make "all"', "git push", "gh auth status"],
      unread: 1,
    });
  });
});

test.each([
  "export DB_PASSWORD=swordfish",
  "API_KEY='swordfish two' deploy",
  '$env:GH_TOKEN = "swordfish"',
  "tool --password swordfish",
  "tool --api-key=swordfish",
  "aws configure set aws_secret_access_key swordfish",
  "mysql -u root -pswordfish db",
  "docker login -u me -p swordfish",
  "echo swordfish | docker login --password-stdin",
  'curl -H "Authorization: Bearer swordfish" https://example.com',
  "curl -H 'X-Api-Key: swordfish' https://example.com",
  `curl -d '{"password": "swordfish"}' https://example.com`,
  "curl 'https://example.com/?a=1&access_token=swordfish'",
  "curl -u me:swordfish https://example.com",
  "git clone https://me:swordfish@example.com/r",
  `gh auth ghp_${"swordfish0".repeat(4)}`,
])("the secret in `%s` is masked", (command) => {
  const found = work(`$ ${command}\n`);
  expect(found.commands[0]).toContain("[masked]");
  expect(JSON.stringify(found)).not.toContain("swordfish");
});

test.each([
  'curl -H "Authorization: Bearer $TOKEN" https://example.com',
  'tool --token "$TOKEN" --password-file p',
  "mkdir -p out && kubectl get secret web",
  "ask --max-tokens 100",
  "mysql -u root -p db",
])("`%s` holds no secret, and is left alone", (command) => {
  expect(work(`$ ${command}\n`).commands).toEqual([command]);
});
