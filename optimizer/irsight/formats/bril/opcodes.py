"""What each opcode means, for hovers and completion."""

from typing import Final

_ORDERS: Final = {
    "eq": "equal to",
    "lt": "less than",
    "gt": "greater than",
    "le": "less than or equal to",
    "ge": "greater than or equal to",
}
_COMPARED: Final = {
    "": "Whether one signed integer is {} another.",
    "f": "Whether one float is {} another. False if either is NaN.",
    "c": "Whether the code point of one character is {} that of another.",
}

OPCODES: Final = {
    "const": "`x: int = const 5;` gives a variable the value of a literal.",
    "id": "`x: int = id y;` copies a variable.",
    "add": "The sum of two integers, wrapped to 64 bits.",
    "sub": "The difference of two integers, wrapped to 64 bits.",
    "mul": "The product of two integers, wrapped to 64 bits.",
    "div": "The quotient of two integers, rounded toward zero. A zero divisor stops the program.",
    "and": "Whether both booleans are true.",
    "or": "Whether either boolean is true.",
    "not": "The opposite of a boolean.",
    "fadd": "The IEEE 754 sum of two floats.",
    "fsub": "The IEEE 754 difference of two floats.",
    "fmul": "The IEEE 754 product of two floats.",
    "fdiv": "The IEEE 754 quotient of two floats. A zero divisor gives an infinity or NaN.",
    **{
        prefix + word: sentence.format(order)
        for prefix, sentence in _COMPARED.items()
        for word, order in _ORDERS.items()
    },
    "char2int": "The code point of a character.",
    "int2char": "The character with a code point. If there is none, the program stops.",
    "float2bits": "The 64 bits of a float, as an integer.",
    "bits2float": "The float whose 64 bits are those of an integer.",
    "jmp": "`jmp .l;` goes to a label.",
    "br": "`br c .yes .no;` goes to the first label if `c` is true, and otherwise to the second.",
    "call": "`x: int = call @f a b;` calls a function. It has a destination if `@f` has a result.",
    "ret": "Returns from the function, with a value if it has a return type.",
    "print": "Prints its operands on one line, with spaces between them.",
    "nop": "Does nothing.",
    "alloc": "`p: ptr<int> = alloc n;` makes `n` unset elements, which must be freed in the end.",
    "free": "Releases an allocation, given a pointer to its first element.",
    "load": "`x: int = load p;` reads the element that `p` points at.",
    "store": "`store p x;` writes `x` to the element that `p` points at.",
    "ptradd": "`q: ptr<int> = ptradd p n;` points `n` elements further, even out of bounds.",
    "getmbr": "`q: ptr<int> = getmbr p x;` points at the member `x` of a struct.",
    "isnull": "Whether a pointer is `nullptr`.",
    "set": "`set x y;` copies `y` to the shadow of `x`, for `x`'s `get` to read.",
    "get": "`x: int = get;` reads the shadow of `x`, which the latest `set x` wrote.",
    "undef": "A value that may only be copied, by `id`, `set` and `get`.",
    "phi": "`x: int = phi a b .l .m;` takes the variable listed for the label that control came "
    "from. Newer programs use `set` and `get`.",
    "speculate": "Remembers the variables, so that a failing `guard` can restore them.",
    "commit": "Ends the innermost speculation, and keeps what it has done.",
    "guard": "`guard c .l;` goes on if `c` is true. Otherwise the variables get back the values "
    "they had at `speculate`, and control goes to `.l`. Stores and output are not undone.",
}
