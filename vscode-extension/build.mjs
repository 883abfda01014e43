// Bundles the extension into dist/, with the grammars and the licences of all that went in.
import { cp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
const common = { bundle: true, minify: true, outdir: "dist", entryNames: "[name]" };
const { metafile } = await build({
  ...common,
  entryPoints: ["src/extension.ts", "src/graph/graphviz.ts"],
  platform: "node",
  target: "node20", // It runs in the Node of VS Code 1.91, not in the one that builds it.
  external: ["vscode"],
  metafile: true,
});
await build({ ...common, entryPoints: ["webview/graph.ts", "webview/graph.css"] });
await cp("webview/graph.html", "dist/graph.html");
await cp("../syntaxes", "dist/syntaxes", { recursive: true });

const packages = Object.keys(metafile.inputs).flatMap(
  (input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const licences = [await readFile("../LICENSE", "utf8")];
for (const folder of new Set(packages)) {
  const { name, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  licences.push(`---- ${name} (${license})`);
  for (const file of (await readdir(folder)).filter((file) => /^licen[cs]e/i.test(file))) {
    licences.push(await readFile(`${folder}/${file}`, "utf8"));
  }
}
await writeFile("dist/LICENSES.txt", licences.join("\n\n"));
