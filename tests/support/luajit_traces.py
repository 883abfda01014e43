"""Random traces that are dense in stores and loads, with far fewer guards than LuaJIT leaves."""

from random import Random

from tests.support.luajit_dumps import trace

# By type, the lines that make a value. In braces, the type of an operand.
RECIPES = [
    *("tab TNEW   #3    #0", "tab SLOAD  #2    T", "tab SLOAD  #3    T", "cdt CNEW   +99"),
    *("num ADD    {num}  {num}", "int ADD    {int}  +1", "num CONV   {int}  num.int"),
    *("array FLOAD  {tab}  tab.array", "slot AREF   {array}  {int}", "slot AREF   {array}  +1"),
    *("slot HREF   {tab}  {str}", 'slot HREF   {tab}  "x"', 'slot HREF   {tab}  "y"'),
    *("slot NEWREF {tab}  {str}", "up UREFC  app.lua:1  #0", "up UREFO  app.lua:2  #1"),
    *("raw ADD    {cdt}  +16", "raw ADD    {cdt}  +20", "raw ADD    {int}  {cdt}"),
    *["num HSTORE {slot}  {num}", "tab HSTORE {slot}  {tab}", "num USTORE {up}  {num}"] * 3,
    *["num XSTORE {raw}  {num}", "int XSTORE {raw}  {int}", "i8  XSTORE {raw}  +1"] * 2,
    *("meta FREF   {tab}  tab.meta", "tab FSTORE {meta}  {tab}", "tab FLOAD  {tab}  tab.meta"),
    *("num HLOAD  {slot}", "tab HLOAD  {slot}", "num ULOAD  {up}", "num XLOAD  {raw}"),
    *("int XLOAD  {raw}", "int ALEN   {tab}  nil", "int CALLXS [0x1000]({raw})", "guard", "SNAP"),
]
START = ["tab SLOAD  #1    T", "num SLOAD  #4", "int SLOAD  #5", "str SLOAD  #6", "cdt SLOAD  #7"]
ADDRESSES = ("array", "slot", "up", "raw", "meta")


class _Values(dict):
    def __init__(self, random):
        self.random = random
        self.named = {}

    def __missing__(self, kind):
        return self.random.choice(self.named[kind][-3:])


def random_trace(seed):
    random, lines = Random(seed), []
    values = _Values(random)

    def add(recipe):
        kind, _, code = recipe.partition(" ")
        name = f"{len(lines) + 1:04}"
        if kind == "SNAP":
            lines.append("....        SNAP   #1   [ {tab} {num} {int} ]".format_map(values))
        elif kind == "guard":
            lines.append(f"{name} >  num LT     {values['num']}  +9")
        else:
            type_ = "p64" if kind in ADDRESSES else kind
            lines.append(f"{name}    {type_} {code.format_map(values)}")
            if "STORE" not in code:
                values.named.setdefault(kind, []).append(name)

    def fill():
        for recipe in random.choices(RECIPES, k=30):
            if all(kind in values.named for kind in ADDRESSES if f"{{{kind}}}" in recipe):
                add(recipe)
        add("SNAP")

    for recipe in START:
        add(recipe)
    fill()
    if seed % 2:
        lefts = {kind: values[kind] for kind in ("tab", "num", "int", "cdt")}
        lines.append(f"{len(lines) + 1:04} ------ LOOP ------------")
        fill()
        add("guard")
        for kind, left in lefts.items():
            lines.append(f"{len(lines) + 1:04}    {kind} PHI    {left}  {values[kind]}")
    return trace("\n".join(lines))
