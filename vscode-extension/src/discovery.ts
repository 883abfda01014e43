/** Finds the `irsight` program. Knows nothing of VS Code, so that it can be tested alone. */

import { accessSync, constants, realpathSync, statSync } from "node:fs";
import * as path from "node:path";

export interface Surroundings {
  /** The value of `irsight.path`. */
  setting: string;
  folders: string[];
  trusted: boolean;
  home: string;
  env: Record<string, string | undefined>;
}

export type Discovery = { program: string } | { problem: string };

const [BIN, SUFFIX] = process.platform === "win32" ? ["Scripts", ".exe"] : ["bin", ""];
const PROJECT_ENVIRONMENTS = [".venv", "venv"];
const INSTALL = 'To install it, run "pipx install ." in a checkout of irsight (Python 3.14+).';

export function discover(around: Surroundings): Discovery {
  const found = (around.setting ? named(around) : usual(around)).filter(isProgram);
  const program = found.find(
    (file) => around.trusted || !around.folders.some((folder) => holds(folder, file)),
  );
  if (program) return { program };
  if (found[0]) {
    return {
      problem: `${found[0]} was not started, because it lies in an untrusted folder. Trust the folder, or install irsight outside it.`,
    };
  }
  if (around.setting) {
    return { problem: `The setting irsight.path is "${around.setting}", which is not a program.` };
  }
  return {
    problem: `The irsight program was not found in the project's environment or on PATH. ${INSTALL} If it is somewhere else, set irsight.path.`,
  };
}

function named({ setting, folders, home, env }: Surroundings): string[] {
  if (path.basename(setting) === setting) return onPath(setting, env);
  if (/^~[/\\]/.test(setting)) return [path.join(home, setting.slice(1))];
  if (path.isAbsolute(setting)) return [setting];
  return folders.map((folder) => path.join(folder, setting.replace(/^\$\{workspaceFolder\}/, "")));
}

function usual({ folders, home, env }: Surroundings): string[] {
  const environments = [
    ...folders.flatMap((folder) => PROJECT_ENVIRONMENTS.map((name) => path.join(folder, name))),
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap((active) => active || []),
  ];
  return [
    ...environments.map((environment) => path.join(environment, BIN, `irsight${SUFFIX}`)),
    ...onPath("irsight", env),
    // Where pipx and uv install. An editor started from the desktop often lacks it on PATH.
    path.join(home, ".local", "bin", `irsight${SUFFIX}`),
  ];
}

function onPath(name: string, env: Surroundings["env"]): string[] {
  const file = name.endsWith(SUFFIX) ? name : name + SUFFIX;
  return (env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, file));
}

/** A relative path would mean whatever folder the editor was started in, so it does not count. */
function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return path.isAbsolute(file) && statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Whether `folder` has a say in what `file` is: it holds the file, or a link on the way to it. */
function holds(folder: string, file: string): boolean {
  if (!statSync(folder, { throwIfNoEntry: false })) return false;
  const inside = path.join(realpathSync.native(folder), path.sep);
  for (let step = file; step !== path.dirname(step); step = path.dirname(step)) {
    if (path.join(realpathSync.native(step), path.sep).startsWith(inside)) return true;
  }
  return false;
}
