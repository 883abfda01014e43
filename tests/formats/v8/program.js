// The source of listings/nodeN.v8bc, each printed by that version of Node:
//   node --print-bytecode --print-bytecode-filter='t_*' --no-ignition-reo program.js > nodeN.v8bc
const { writeSync } = require("fs");

function t_copies(a, b) { let x = a; let y = x; b = y + b; return a.f(x, y, b, 1); }
function t_catch(a) { let s = 0; try { s = a; a.f(); s = 2; } catch (e) { return s; } finally { a.g(); } return s; }
function t_keys(o, F) { let n = new F(); for (const k in o) n = { [k]: o[k], t: typeof n }; return n; }
function* t_yield(a) { let x = a; yield x; return x; }
function t_switch(a) { switch (a) { case -1: case 0: a++; case 1: case 2: case 3: case 5: return a; } debugger; }
function t_scopes(o) { with (o) return f(() => o); }
function t_strings(o) { o['a", r5, ] // @ 3'] = "\u00e9\n"; return { "two\nlines>"() {} }; }
const odd = { "t_odd (x)\nname"(a) { return a; } };

const o = { f() {}, g() {} };
t_copies(o, 1); t_catch(o);
writeSync(1, "Add 3 items\nReturn\nno line end: ");
t_keys(o, Object); [...t_yield(1)]; t_switch(1); t_scopes(o); t_strings({}); odd["t_odd (x)\nname"]();
writeSync(1, "done\n");
