"""Seeded random HCL expressions. Most are well typed, and a few are not."""

import random
import re

DECLARATIONS = """
variable "n" {
  type    = number
  default = "4"
}
variable "none" {
  type    = number
  default = null
}
variable "no_text" {
  type    = string
  default = null
}
variable "mixed" {
  type    = map(any)
  default = { a = 1, b = true, c = "x" }
}
variable "counts" {
  type    = map(number)
  default = { a = "2", c = 5 }
}
variable "names" {
  type    = list(string)
  default = ["b", 1, "a", "b"]
}
variable "zones" {
  type    = set(string)
  default = ["c", "a", "c", 10, 9]
}
variable "pools" {
  type = map(object({
    a = optional(number, 7)
    b = optional(string)
    c = optional(object({ a = optional(number, 3) }), {})
  }))
  default = { a = { a = null }, b = { a = "2", b = 5, c = { a = 1 }, extra = 0 } }
}
"""

# In a form, @X stands for an expression: a Number, String, Bool, List, Map, Key or Any.
LEAVES = {
    "N": '0 1 2 3 7 12 2.5 0.1 1.1 1e1 -3 "5" var.n var.none'.split(),
    "S": '"a" "b" "" "5" "1" "true" "Ab" "2.0" "\\u00e9" "$${x}" var.no_text'.split(),
    "B": 'true false true false "true"'.split(),
    "L": "[] [1,2] [3,1,3] var.names var.zones".split(),
    "M": "{} {a=1} {a=2,b=3} var.mixed var.counts var.pools var.pools.a var.pools.b".split(),
    "K": '"a" "b" "c"'.split(),
}
SELECTIONS = [
    "(@B ? @T : @T)",
    "(@B ? @T : @A)",
    "(@B ? null : @T)",
    "try(@T, @T)",
    "try(@M.a, @T)",
    "try(@L[@N], @T)",
    "coalesce(@T, @T)",
    "coalesce(null, @T, @A)",
    "lookup(@M, @K, @T)",
    "{ a = @T, b = @A }.a",
    "[@A, @T].1",
    "one([@T])",
    '"${@T}"',
]
FORMS = {
    "N": [f"(@N {symbol} @N)" for symbol in "+-*/%"]
    + ["@N + @N * @N", "@N - @N - @N", "-@N", "ceil(@N)", "floor(@N)", "ceil(@N * @N)", "abs(@N)"]
    + ["max(@N, @N)", "min(@N, @N)", "max(@L...)", "length(@L)", "length(@M)", "length(@S)"]
    + ["sum(@L)", "tonumber(@A)", "element(@L, @N)", "@L[@N]", "@M[@K]", "lookup(@M, @K)"],
    "S": ['"${@S}-${@N}"', '"a ${~@A~} b"', '"%{if @B}x%{else}${@N}%{endif}"', "tostring(@A)"]
    + ['"%{for k, v in @L}${k}=${v} %{~endfor}"', "upper(@S)", "lower(@S)", "join(@S, @L)"]
    + ['format("%s-%d", @S, @N)', 'format("%v%%", @A)', "one(@L)"],
    "B": [f"(@N {symbol} @N)" for symbol in ("<", "<=", ">", ">=", "==", "!=")]
    + ["(@A == @A)", "(@S == @N)", "(@L == @L)", "(@M == @M)", "(@A != null)", "!@B", "(@B && @B)"]
    + ["(@B || @B && @B)", "can(@A)", "contains(@L, @A)", "alltrue([@B, @B])", "anytrue(@L)"]
    + ["tobool(@A)", "startswith(@S, @S)", "endswith(@S, @S)"],
    "L": ["[@N, @N]", "[@A, @A]", "[@S]", "keys(@M)", "values(@M)", "concat(@L, @L)", "tolist(@L)"]
    + [
        "split(@S, @S)",
        "toset(@L)",
        "flatten([@L, @A])",
        "range(@N)",
        "range(@N, @N, @N)",
        "coalescelist(@L, @L)",
    ]
    + ["[for v in @L : v if @B]", "[for k, v in @M : k]", "[for k, v in @L : k]", "@A[*]"]
    + ["[for v in @L : v == @A]", "[@M, @M][*].a", "[@M].*.a", "values(@M)[*].a"],
    "M": ["{ a = @N, c = @A }", "{ (@S) = @N, b = @N }", "merge(@M, @M)", "merge(@M, null, @M)"]
    + ["merge([@M, @M]...)", "tomap(@M)", "zipmap([@K, @K], [@N, @A])", "zipmap(@L, @L)"]
    + ["{ for k, v in @M : k => v if @B }", "{ for v in @L : v => @N }"]
    + ["{ for v in @L : @K => v... }"],
}


def expression(rng, kind, depth):
    if kind == "A" or rng.random() < 0.03:
        kind = rng.choice("NNSBLM")
    if depth == 0 or kind == "K" or rng.random() < 0.15:
        return rng.choice(LEAVES[kind])
    form = rng.choice(SELECTIONS if rng.random() < 0.3 else FORMS[kind]).replace("@T", f"@{kind}")
    return re.sub(r"@(\w)", lambda hole: f"({expression(rng, hole[1], depth - 1)})", form)


def generate(seed, count):
    rng = random.Random(seed)
    return [expression(rng, "A", rng.choice((1, 2, 2, 3, 4))) for _ in range(count)]
