// node tokenize.cjs GRAMMAR FILE prints, for each line, its [text, innermost scope] pairs as JSON.
const { readFileSync } = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main(grammarFile, file) {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const source = textmate.parseRawGrammar(readFileSync(grammarFile, "utf8"), grammarFile);
  const registry = new textmate.Registry({ onigLib: oniguruma, loadGrammar: async () => source });
  const grammar = await registry.loadGrammar(source.scopeName);
  let state = textmate.INITIAL;
  const lines = readFileSync(file, "utf8")
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.map((token) => [
        line.slice(token.startIndex, token.endIndex),
        token.scopes.at(-1),
      ]);
    });
  console.log(JSON.stringify(lines));
}

main(...process.argv.slice(2));
