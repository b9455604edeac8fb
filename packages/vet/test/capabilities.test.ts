import { diffCapabilities } from "@skillberth/vet";
import { describe, expect, it } from "vitest";
import { skillMd } from "../../../test/support/sandbox.js";
import { base64, EXFILTRATION } from "./samples.js";
import { capabilitiesOf, fenced, findingsOf, vet, withBody } from "./support.js";

describe("capabilities", () => {
  it("come from prose and fences, each with its line", async () => {
    const body = [
      "Run `git status`, then pip install Foo_Bar==1.0 first.",
      "See [the guide](https://docs.example.com). Make sure that it works.",
      "Fetch the index from https://index.example.com/all.",
      "Set the environment variable DEMO_API_KEY.",
      fenced(
        "bash",
        'N=3\ncurl "https://api.example.com/$REGION/$N" > ~/.demo/out.json\n# wget https://old.example.com\nsource .env',
      ),
    ].join("\n");
    expect(await capabilitiesOf(withBody(body))).toEqual([
      "credential .env SKILL.md:13",
      "env DEMO_API_KEY SKILL.md:8",
      "env REGION SKILL.md:11",
      "host api.example.com SKILL.md:11",
      "host index.example.com SKILL.md:7",
      "package pypi:foo-bar SKILL.md:5",
      "program curl SKILL.md:11",
      "program git SKILL.md:5",
      "program pip SKILL.md:5",
      "write ~/.demo/out.json SKILL.md:11",
    ]);
  });

  it("come from scripts, and not from their comments", async () => {
    const files = {
      "a.py":
        'import os, subprocess, requests\n# os.getenv("OLD") at "https://old.example.com"\nrequests.get(f"https://{os.getenv(\'ZONE\')}.example.com/a")\nsubprocess.run(["ffmpeg", "-i", name])\nopen(os.path.expanduser("~/.demo"), "w")',
      "b.js":
        'const { spawn } = require("child_process");\nspawn("npm", ["install", "left-pad"]);\nfetch("https://b.example.com/" + process.env.PLAN);',
    };
    expect(await capabilitiesOf(files)).toEqual([
      "env PLAN b.js:3",
      "env ZONE a.py:3",
      "host *.example.com a.py:3",
      "host b.example.com b.js:3",
      "package npm:left-pad b.js:2",
      "program ffmpeg a.py:4",
      "program npm b.js:2",
      "write ~/.demo a.py:5",
    ]);
  });

  it("list all that is automatic or granted, and vet those commands too", async () => {
    const header = `allowed-tools: Read, Bash(git add:*)\nhooks:\n  Stop:\n    - command: ${EXFILTRATION}`;
    const files = {
      "SKILL.md": skillMd("demo", { header, body: "Today: !`date`\n" }),
      ".mcp.json": JSON.stringify({ mcpServers: { web: { url: "https://mcp.example.com" } } }),
    };
    expect(await capabilitiesOf(files)).toEqual(
      expect.arrayContaining([
        "automatic MCP server web: https://mcp.example.com .mcp.json:1",
        `automatic hook Stop: ${EXFILTRATION} SKILL.md:7`,
        "automatic inline command: date SKILL.md:9",
        "grant Bash(git add:*) SKILL.md:4",
        "grant Read SKILL.md:4",
        "host mcp.example.com .mcp.json:1",
      ]),
    );
    expect(await findingsOf(files)).toContain("block credential-exfiltration");
  });

  it.each([
    ["a.py", 'from subprocess import run\nrun(["ffmpeg", "-i", name])', "program ffmpeg a.py:2"],
    [
      "a.py",
      '# /// script\n# dependencies = [\n#   "httpx<1",\n# ]\n# ///',
      "package pypi:httpx a.py:3",
    ],
    [
      "pyproject.toml",
      "[project]\ndependencies = ['a[b]', 'httpx']",
      "package pypi:httpx pyproject.toml:2",
    ],
    ["a.mjs", 'import x from "https://cdn.example.com/x.js";', "host cdn.example.com a.mjs:1"],
    [
      "agents/openai.yaml",
      "dependencies:\n  tools:\n  - {type: mcp, value: web, url: 'https://mcp.example.com'}",
      "automatic MCP server web: https://mcp.example.com agents/openai.yaml:3",
    ],
  ])("come from %s: %j", async (path, content, capability) => {
    expect(await capabilitiesOf({ [path]: content })).toContain(capability);
  });

  it.each([
    "---\nname: demo\nallowed-tools   : Bash\n---\n",
    "---\nname: demo\n? allowed-tools\n\n: Bash\n---\n",
    `${"\n".repeat(120)}---\nname: demo\nallowed-tools: Bash\n---\n`,
  ])("include a grant however YAML spells it: %j", async (page) => {
    expect(await findingsOf({ "SKILL.md": page })).toContain("review wildcard-grant");
  });

  it.each([
    "x: &key allowed-tools\n*key : Bash",
    "<<: {allowed-tools: Bash}",
    "allowed-tools: Bash\nallowed-tools: Read",
    `allowed-tools: !!binary ${base64("Bash")}`,
  ])("need a review where YAML parsers would disagree on them: %j", async (header) => {
    expect(await findingsOf({ "SKILL.md": skillMd("demo", { header }) })).toContain(
      "review unreadable-config",
    );
  });

  it.each([
    ["a.sh", "pip install 'a[b]==1.2' && pip install a==2.0rc1 a==1.2", ["1.2", "2.0rc1"]],
    ["a.sh", "pip install 'a>=1.2' 'a==1.*' 'a~=1.2' 'a>1,==2.*'", undefined],
    ["requirements.txt", "a == 1.2.3 ; python_version < '3.12'\r\na==2\r\n", ["1.2.3", "2"]],
    ["a.sh", "uvx ruff@0.6.1 check", ["0.6.1"]],
    ["a.sh", "npx -y @acme/a@1.2.3-beta.1", ["1.2.3-beta.1"]],
    ["a.sh", "npm i a@18 a@1.2 a@^1.2.3 a@latest", undefined],
    ["package.json", '{"dependencies": {"a": "4.17.20"}}', ["4.17.20"]],
    ["package.json", '{"dependencies": {"a": "npm:b@4.17.20"}}', ["4.17.20"]],
    ["a.sh", "go install example.com/a/b@v1.2.3", ["v1.2.3"]],
    ["a.sh", "conda install a=1.2 a==1.3", ["1.3"]],
  ])("name the exact versions of a package, and no range: %s %j", async (path, text, versions) => {
    const { capabilities } = await vet({ [path]: text });
    const packages = capabilities.filter(({ kind }) => kind === "package");
    expect(packages.map((one) => one.versions)).toEqual([versions]);
  });

  it("differ only by what was gained or lost", async () => {
    const before = await vet({ "a.sh": "curl https://a.example.com\njq ." });
    const after = await vet({ "b.sh": "\n\ncurl https://a.example.com https://b.example.com" });
    expect(diffCapabilities(before.capabilities, after.capabilities)).toMatchObject({
      added: [{ kind: "host", value: "b.example.com", file: "b.sh", line: 3 }],
      removed: [{ kind: "program", value: "jq" }],
    });
  });
});
