package script_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
	"github.com/optbench/optbench/workloads/internal/script"
)

func compile(body string) (*script.Function, error) {
	functions, err := script.New(ir.NewModule(), script.Python).Load("test", "type P struct{ x int }\nfunc f(a, b int) {\n"+body+"\n}")
	if err != nil {
		return nil, err
	}
	return functions[0], nil
}

func TestBytecode(t *testing.T) {
	for body, want := range map[string]string{
		"return a*2 + b":            "r2 = multiply r0 k0; r2 = add r2 r1; return r2",
		"a, b = b, a":               "r2 = r1; r3 = r0; r0 = r2; r1 = r3; return k0",
		"a[b] += 1":                 "r2 = item r0 r1; r2 = add r2 k0; setitem r0 r1 r2; return k1",
		"return a || b":             "r2 = r0; branch r2 3 2; r2 = r1; return r2",
		"if a || b { return 1 }":    "branch r0 2 1; branch r1 2 3; return k0; return k1",
		"for a { if b { break } }":  "branch r0 1 4; branch r1 2 3; jump 4; jump 0; return k0",
		"for range a { continue }":  "r2 = int r0; r3 = k0; r4 = less r3 r2; branch r4 4 7; jump 5; r3 = add r3 k1; jump 2; return k2",
		"return &P{-a}":             "r2 = negate r0; r3 = record k0; set r3 k1 r2; r2 = r3; return r2",
		"x, y := a; return y, x":    "r2 = r0; r3 = item r2 k0; r4 = item r2 k1; r5 = tuple r4 r3; return r5",
		"return f(arguments[1], a)": "r2 = tuple r0 r1; r3 = item r2 k1; r3 = call k0 r3 r0; return r3",
	} {
		fn, err := compile(body)
		if err != nil {
			t.Fatal(err)
		}
		if err := new(bytecode.Program).Parse(fn.String()); err != nil || fn.String() != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", body, fn, err, want)
		}
	}
}

// Each guard lists every register, so more of them would make the IR quadratic.
func TestRegistersAreReused(t *testing.T) {
	fn, err := compile(strings.Repeat("if a < b { c := a*b + 1; for i := range c { a += i } }\n", 500))
	if err != nil || fn.Registers > 8 {
		t.Errorf("got %d registers, and the error %v", fn.Registers, err)
	}
}

func TestMistakes(t *testing.T) {
	for body, want := range map[string]string{
		"return c":      "test:3:8: c is not declared",
		"c = 1":         "test:3:1: there is no variable c",
		"f(a)":          "no function f of 1 arguments",
		"return a.(Q)":  "no such type",
		"return P{}":    "a value for each property",
		"break":         "innermost loop",
		"switch a {}":   "no such statement",
		"return a &^ b": "no such expression",
		"return (":      "test:4:1: expected operand",
	} {
		if _, err := compile(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}
