"""What each opcode means, for hover and completion."""

from typing import Final

from .opcodes import SIGNATURES

_ARITHMETIC: Final = {
    "Add": "+",
    "Sub": "-",
    "Mul": "*",
    "Div": "/",
    "Mod": "%",
    "Exp": "**",
    "BitwiseAnd": "&",
    "BitwiseOr": "|",
    "BitwiseXor": "^",
    "ShiftLeft": "<<",
    "ShiftRight": ">>",
    "ShiftRightLogical": ">>>",
}
_TESTS: Final = {
    "Equal": "==",
    "EqualStrict": "===",
    "LessThan": "<",
    "LessThanOrEqual": "<=",
    "GreaterThan": ">",
    "GreaterThanOrEqual": ">=",
    "In": "in",
    "InstanceOf": "instanceof",
}
_CONDITIONS: Final = {
    "True": "the accumulator is `true`",
    "False": "the accumulator is `false`",
    "ToBooleanTrue": "the accumulator is truthy",
    "ToBooleanFalse": "the accumulator is falsy",
    "Null": "the accumulator is `null`",
    "NotNull": "the accumulator is not `null`",
    "Undefined": "the accumulator is `undefined`",
    "NotUndefined": "the accumulator is not `undefined`",
    "UndefinedOrNull": "the accumulator is `undefined` or `null`",
    "JSReceiver": "the accumulator is an object",
    "ForInDone": "the index of a `for`-`in` loop has reached the number of keys",
}
_LOADS: Final = {
    "Zero": "0",
    "Smi": "a small integer",
    "Undefined": "`undefined`",
    "Null": "`null`",
    "True": "`true`",
    "False": "`false`",
    "TheHole": "the hole, which marks a binding as not yet initialized,",
    "Constant": "an entry of the constant pool",
    "ImmutableContextSlot": "a constant from an enclosing context",
    "ImmutableCurrentContextSlot": "a constant from the current context",
    "LookupContextSlot": "a context variable that an `eval` may have shadowed",
    "LookupScriptContextSlot": "a top-level variable that an `eval` may have shadowed",
    "LookupGlobalSlot": "a global that an `eval` may have shadowed",
}
_VARIABLES: Final = {
    "Global": "a global",
    "ContextSlot": "a variable of an enclosing context",
    "CurrentContextSlot": "a variable of the current context",
    "ScriptContextSlot": "a top-level variable of an enclosing context",
    "CurrentScriptContextSlot": "a top-level variable of the current context",
    "LookupSlot": "a variable that is looked up by name",
    "ModuleVariable": "an imported or exported variable",
}
_CREATED: Final = {
    "ArrayFromIterable": "an array of what the accumulator iterates over",
    "ArrayLiteral": "an array from a literal's template",
    "EmptyArrayLiteral": "an empty array",
    "ObjectLiteral": "an object from a literal's template",
    "EmptyObjectLiteral": "an empty object",
    "RegExpLiteral": "a regular expression",
    "Closure": "a function that closes over the current context",
    "BlockContext": "the context of a block",
    "CatchContext": "the context of a `catch`, which holds the exception",
    "EvalContext": "the context of an `eval`",
    "FunctionContext": "the context of a function",
    "FunctionContextWithCells": "the context of a function, with variables watched for changes",
    "WithContext": "the context of a `with`",
    "MappedArguments": "an `arguments` object that aliases the parameters",
    "UnmappedArguments": "an `arguments` object that copies the parameters",
    "RestParameter": "the array of a rest parameter",
}
_CALLS: Final = {
    "CallProperty": "Calls a method: the function, then the receiver and {}.",
    "CallUndefinedReceiver": "Calls a function without a receiver, with {}.",
}
_ARGUMENTS: Final = {
    "": "a range of arguments",
    "0": "no arguments",
    "1": "one argument",
    "2": "two arguments",
}
_VARIANTS: Final = {
    "InsideTypeof": "Under `typeof`, so a missing name is `undefined`.",
    "NoCell": "The variable is not watched for changes.",
    "Constant": "The distance is in the constant pool.",
}

_OTHERS: Final = {
    "Ldar": "Copies a register into the accumulator.",
    "Star": "Copies the accumulator into a register.",
    "Mov": "Copies the first register into the second.",
    "Abort": "Ends the process with an internal error.",
    "Add_StringConstant_Internalize": "Joins two strings, one constant, into a property name.",
    "BitwiseNot": "`acc = ~acc`.",
    "Negate": "`acc = -acc`.",
    "Inc": "`acc = acc + 1`, as `++` does.",
    "Dec": "`acc = acc - 1`, as `--` does.",
    "LogicalNot": "`acc = !acc`, for a boolean.",
    "ToBooleanLogicalNot": "`acc = !acc`, for any value.",
    "TypeOf": "`acc = typeof acc`.",
    "CallAnyReceiver": "Calls a function with a range: a receiver of any kind, and the arguments.",
    "CallWithSpread": "Calls a function, and spreads the last argument.",
    "CallJSRuntime": "Calls a built-in function of the native context.",
    "CallRuntime": "Calls a function of V8's runtime with a range of arguments.",
    "CallRuntimeForPair": "Calls a function of V8's runtime that has two results.",
    "InvokeIntrinsic": "Runs a runtime function that the interpreter has inlined.",
    "Construct": "`new` with a range of arguments. The accumulator holds `new.target`.",
    "ConstructWithSpread": "Like `Construct`, and spreads the last argument.",
    "ConstructForwardAllArgs": "Like `Construct`, with the arguments of the current call.",
    "CloneObject": "Copies an object's own properties into a new one, as `{...o}` does.",
    "Debugger": "The `debugger` statement.",
    "DefineNamedOwnProperty": "Defines a named property as the accumulator, without setters.",
    "DefineKeyedOwnProperty": "Defines a computed class field as the accumulator.",
    "DefineKeyedOwnPropertyInLiteral": "Defines a literal's computed property as the accumulator.",
    "DeletePropertySloppy": "`acc = delete register[acc]`.",
    "DeletePropertyStrict": "`acc = delete register[acc]`, which throws if it fails.",
    "FindNonDefaultConstructorOrConstruct": "Skips the default constructors that `super()` calls.",
    "ForInEnumerate": "Finds the keys for a `for`-`in` loop.",
    "ForInPrepare": "Writes the state of a `for`-`in` loop: the map, the keys and their number.",
    "ForInContinue": "Tests whether a `for`-`in` loop has keys left.",
    "ForInNext": "Loads the next key of a `for`-`in` loop, or `undefined` if it was deleted.",
    "ForInStep": "Adds 1 to a `for`-`in` index: into the accumulator, or in place from V8 13.",
    "ForOfNext": "Steps an iterator, and writes its value and whether it is done.",
    "GetIterator": "`acc = register[Symbol.iterator]()`.",
    "GetNamedProperty": "`acc = register.name`.",
    "GetNamedPropertyFromSuper": "`acc = super.name`. The accumulator holds the home object.",
    "GetKeyedProperty": "`acc = register[acc]`.",
    "GetEnumeratedKeyedProperty": "`acc = register[acc]`, for the key of a `for`-`in` loop.",
    "GetSuperConstructor": "Writes the parent class of the constructor in the accumulator.",
    "GetTemplateObject": "Loads the array of strings for a tagged template.",
    "SetNamedProperty": "`register.name = acc`. The accumulator is undefined afterwards.",
    "SetKeyedProperty": "`first[second] = acc`. The accumulator is undefined afterwards.",
    "SetPrototypeProperties": "Sets several properties on the prototype of the accumulator.",
    "StaInArrayLiteral": "Stores the accumulator as an element of an array literal.",
    "IncBlockCounter": "Counts a run of this block, for code coverage.",
    "Jump": "Jumps forwards.",
    "JumpLoop": "Jumps back to the top of a loop, and checks for interrupts.",
    "SwitchOnSmiNoFeedback": "Jumps to the case for the accumulator, or else goes on.",
    "SwitchOnGeneratorState": "Jumps to where the generator was suspended, or else goes on.",
    "SuspendGenerator": "Saves a range of registers in the generator, and returns the accumulator.",
    "ResumeGenerator": "Restores a range of registers, and loads the value that was sent.",
    "PushContext": "Saves the context in the register, and makes the accumulator the context.",
    "PopContext": "Makes the register the context again.",
    "SetPendingMessage": "Swaps the accumulator with the message of the pending exception.",
    "Return": "Returns the accumulator.",
    "Throw": "Throws the accumulator.",
    "ReThrow": "Throws the accumulator again, with its first message.",
    "ThrowIfNotSuperConstructor": "Throws unless the register holds a constructor.",
    "ThrowReferenceErrorIfHole": "Throws if the accumulator is a binding not yet initialized.",
    "ThrowSuperAlreadyCalledIfNotHole": "Throws if `this`, in the accumulator, is already set.",
    "ThrowSuperNotCalledIfHole": "Throws if `this`, in the accumulator, is not yet set.",
    "TestNull": "`acc = acc === null`.",
    "TestUndefined": "`acc = acc === undefined`.",
    "TestUndetectable": "`acc = acc == null`.",
    "TestReferenceEqual": "Tests whether the register and the accumulator are the same object.",
    "TestTypeOf": "Tests whether `typeof acc` is the type that the flags name.",
    "ToBoolean": "Converts the accumulator to a boolean.",
    "ToName": "Converts the accumulator to a property name.",
    "ToNumber": "Converts the accumulator to a number.",
    "ToNumeric": "Converts the accumulator to a number or a BigInt.",
    "ToObject": "Converts the accumulator to an object, into the register.",
    "ToString": "Converts the accumulator to a string.",
}

_PLAIN: Final = {
    **_OTHERS,
    **{name: f"`acc = register {sign} acc`." for name, sign in _ARITHMETIC.items()},
    **{f"{name}Smi": f"`acc = acc {sign} immediate`." for name, sign in _ARITHMETIC.items()},
    **{f"Test{name}": f"`acc = register {sign} acc`." for name, sign in _TESTS.items()},
    **{f"JumpIf{name}": f"Jumps if {holds}." for name, holds in _CONDITIONS.items()},
    **{
        f"Lda{n}": f"Loads {what} into the accumulator."
        for n, what in (_LOADS | _VARIABLES).items()
    },
    **{f"Sta{name}": f"Stores the accumulator in {what}." for name, what in _VARIABLES.items()},
    **{f"Star{number}": f"Copies the accumulator into `r{number}`." for number in range(16)},
    **{f"Create{name}": f"Creates {what}." for name, what in _CREATED.items()},
    **{
        call + count: meaning.format(arguments)
        for call, meaning in _CALLS.items()
        for count, arguments in _ARGUMENTS.items()
    },
}


def _meaning(opcode: str) -> str:
    notes: list[str] = []
    for suffix, note in _VARIANTS.items():
        if opcode not in _PLAIN and opcode.endswith(suffix):
            opcode = opcode.removesuffix(suffix)
            notes.append(note)
    return " ".join([_PLAIN[opcode], *notes])


MEANINGS: Final = {opcode: _meaning(opcode) for opcode in SIGNATURES}
