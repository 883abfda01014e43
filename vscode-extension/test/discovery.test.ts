import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { type Surroundings, discover } from "../src/discovery";

let root: string;
beforeEach(() => {
  root = mkdtempSync(path.join(tmpdir(), "irsight-"));
  mkdirSync(at("project"));
});
afterEach(() => rmSync(root, { recursive: true }));

function at(name: string): string {
  return path.join(root, name);
}

function install(name: string, mode = 0o755): string {
  mkdirSync(path.dirname(at(name)), { recursive: true });
  writeFileSync(at(name), "", { mode });
  return at(name);
}

/** The program found, or else the problem. */
function find(around: Partial<Surroundings> = {}): string {
  const env = { PATH: at("bin"), VIRTUAL_ENV: at("active") };
  const usual = { setting: "", folders: [at("project")], trusted: true, home: at("home"), env };
  const found = discover({ ...usual, ...around });
  return "program" in found ? found.program : found.problem;
}

test("each place is preferred to the one before", () => {
  assert.match(find(), /not found.*pipx install/);
  for (const folder of ["home/.local", ".", "active", "project/venv", "project/.venv"]) {
    const program = install(`${folder}/bin/irsight`);
    assert.equal(find(), program);
  }
});

test("the setting is a path, a path from home or the folder, or a name", () => {
  install("project/.venv/bin/irsight");
  const meanings = {
    [at("with space/irsight")]: "with space/irsight",
    "~/tools/irsight": "home/tools/irsight",
    "${workspaceFolder}/tools/irsight": "project/tools/irsight",
    "./irsight": "project/irsight",
    "irsight-next": "bin/irsight-next",
  };
  for (const [setting, file] of Object.entries(meanings)) {
    const program = install(file);
    assert.equal(find({ setting }), program);
  }
});

test("a wrong setting is reported, not replaced by another program", () => {
  install("bin/irsight");
  for (const setting of [at("absent"), at("bin"), install("text", 0o644)]) {
    assert.match(find({ setting }), /irsight\.path .* is not a program/);
  }
});

test("a relative entry of PATH is passed over", () => {
  install("bin/irsight");
  assert.match(find({ env: { PATH: path.relative(".", at("bin")) } }), /not found/);
});

test("no road leads to a program in an untrusted folder", () => {
  const program = install("project/.venv/bin/irsight");
  symlinkSync(program, at("link"));
  symlinkSync(at("project"), at("alias"));
  const roads: Partial<Surroundings>[] = [
    {},
    { setting: program },
    { setting: ".venv/bin/irsight" },
    { setting: at("link") },
    { folders: [at("alias")], setting: program },
    { env: { PATH: path.dirname(program) } },
  ];
  for (const road of roads) assert.match(find({ ...road, trusted: false }), /untrusted folder/);
});

test("an untrusted folder cannot choose an outside program by a link", () => {
  install("outside/bin/irsight");
  symlinkSync(at("outside"), at("project/.venv"));
  assert.match(find({ trusted: false }), /untrusted folder/);
});

test("an installed program serves an untrusted folder", () => {
  install("project/.venv/bin/irsight");
  const program = install("project-tools/irsight");
  assert.equal(find({ trusted: false, env: { PATH: path.dirname(program) } }), program);
});
