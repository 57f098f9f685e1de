"""Compiles one Python file, and prints a line of optbench's table for each piece of code in it."""

import collections
import dis
import json
import sys
import types


def pieces(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from pieces(constant)


def name_of(code):
    return getattr(code, "co_qualname", code.co_name)


def operand(instruction, labels):
    """Spells it with no offset, address or order that could differ for the same code."""
    value = instruction.argval
    if instruction.opcode in dis.hasjrel or instruction.opcode in dis.hasjabs:
        return labels[value]
    if isinstance(value, types.CodeType):
        return name_of(value)
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return instruction.argrepr or ("" if instruction.arg is None else str(instruction.arg))


def listing(name, instructions):
    targets = [i.offset for i in instructions if i.is_jump_target]
    labels = {offset: f"L{n}" for n, offset in enumerate(targets)}
    lines = [name + ":"]
    for i in instructions:
        if i.is_jump_target:
            lines.append(labels[i.offset] + ":")
        lines.append(f"  {i.opname} {operand(i, labels)}".rstrip())
    return "\n".join(lines) + "\n"


with open(sys.argv[1], "rb") as source:
    module = compile(source.read(), "source", "exec")

seen = collections.Counter()
for code in pieces(module):
    name = name_of(code)
    seen[name] += 1
    if seen[name] > 1:  # two lambdas, or a property and its setter
        name += f" #{seen[name]}"
    instructions = list(dis.get_instructions(code))
    print(json.dumps({
        "function": name,
        "instructions": len(instructions),
        "code_bytes": len(code.co_code),
        "listing": listing(name, instructions),
        "metrics": {"stack_slots": code.co_stacksize, "constants": len(code.co_consts)},
    }))
