"""Random JIT IR programs that end and have no fault.

`@work` is the random part. `@enter` calls it and gathers what it left behind; `@main` and
`behaviour.py` call that, with arguments that alias in different ways. Each program favours a few
kinds of statement, so that rare pairs of them meet.
"""

from pathlib import Path

from hypothesis import strategies

from irsight.formats.jitir import FORMAT

from . import control, loops, memory, scalars
from .builder import ANY, Builder
from .tangles import tangle

PRODUCTIONS = scalars.PRODUCTIONS | memory.PRODUCTIONS | control.PRODUCTIONS | loops.PRODUCTIONS
HELPERS = {
    chunk.name: chunk
    for chunk in FORMAT.split(Path(__file__).with_name("helpers.jitir").read_text("utf-8"))
}
WORK_PARAMETERS = ["%pa", "%pb", "%aa", "%ab", "%va", "%ia", "%ib"]
MAIN = """\
func @enter(%kept, %p, %q, %a, %b, %v, %i, %j) {{
  store $count, 0
  store $kept, %kept
  try catch failed
  %result = call @work(%p, %q, %a, %b, %v, %i, %j)
  leave done
failed:
  %result = caught
done:
  %kept = load $kept
  %count = load $count
  %all = new Outcome {{result: %result, kept: %kept, count: %count}}
  ret %all
}}

func @main() {{
  %p = new Point {{x: 1, y: 2}}
  %q = new Point {{x: 3, y: 0}}
  %a = array 5
  call @enter(%q, %p, %q, %a, %a, %p, {}, {})
  call @resume(0, %p)
}}
"""


def programs():
    """The strategy. It draws only a source of randomness; `reduce.py` does the shrinking."""
    return strategies.randoms(use_true_random=True).map(generate)


def generate(random):
    return tangle(random) if random.random() < 0.25 else _structured(random)


def _structured(random):
    weights = {p: weight * random.choice((0, 1, 1, 1, 4)) for p, weight in PRODUCTIONS.items()}
    weights[scalars.show] = PRODUCTIONS[scalars.show]
    work = _function(random, weights, "@work", WORK_PARAMETERS, random.randint(35, 50))
    texts = [work, MAIN.format(random.randint(-1, 4), random.randint(0, 7))]
    if "@inner" in work:
        leaf = weights | {scalars.call: 0, loops.do_loop: 0, loops.phi_loop: 0}
        texts.append(_function(random, leaf, "@inner", ["%ia", "%pa"], 6))
    wanted = [name for chunk in FORMAT.split("".join(texts)) for name in sorted(chunk.mentions)]
    for name in wanted:
        if name in HELPERS and HELPERS[name].text not in texts:
            texts.append(HELPERS[name].text)
            wanted += sorted(HELPERS[name].mentions)
    return "\n".join(texts)


def _function(random, weights, name, parameters, budget):
    b = Builder(random, weights, budget)
    b.scope = parameters.copy()
    if b.chance(0.25):
        b.locals = random.sample(["%il", "%pl", "%vl", "%ia"], random.randint(1, 3))
        b.emit(f"local {', '.join(b.locals)}")
    while b.budget > 0:
        b.statements(1)
    if shown := [register for register in b.scope[len(parameters) :] if b.chance(0.5)]:
        b.emit(f"print {', '.join(shown)}")
    if b.cold or b.chance(0.8):
        b.emit(f"ret {b.value(ANY)}")
    return "\n".join([f"func {name}({', '.join(parameters)}) {{", *b.lines, *b.cold, "}", ""])
