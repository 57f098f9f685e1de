package simplify_test

import (
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

var stride = flag.Int("stride", 11, "try one in this many pairs of operands in TestOperatorsAtTheEdges")

const edgeDeclarations = `@runtime$Int = external constant i8
@runtime$Float = external constant i8
@runtime$Tuple = external constant i8
@runtime$True = external constant i8
@runtime$False = external constant i8
@runtime$None = external constant i8
@pair = constant { ptr, i64, ptr, ptr } { ptr @runtime$Tuple, i64 2, ptr @runtime$None, ptr @runtime$True }
declare ptr @rt.box.i64(ptr, i64)
declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.dynamic.list(ptr, ptr)
`

// edgeOperands returns instructions that make %NAME. Half of the numbers pass
// through a freeze, which hides them from the rules' constant folding.
func edgeOperands() (operands []string) {
	number := func(class, t, suffix, n string) {
		box := "%NAME = call ptr @rt.box." + suffix + "(ptr @runtime$" + class + ", " + t + " "
		operands = append(operands, box+n+")", "%NAME.n = freeze "+t+" "+n+"\n"+box+"%NAME.n)")
	}
	for _, n := range []int64{0, 2, -1, -2, 7, -7, 65, math.MaxInt64, math.MinInt64} {
		number("Int", "i64", "i64", fmt.Sprint(n))
	}
	for _, x := range []float64{math.Copysign(0, -1), 1, -1, 0.5, 33, 1<<32 + 5, 1 << 63, math.NaN()} {
		number("Float", "double", "f64", fmt.Sprintf("0x%016X", math.Float64bits(x)))
	}
	return append(operands,
		"%NAME.n = freeze i1 true\n%NAME = select i1 %NAME.n, ptr @runtime$True, ptr @runtime$False",
		"%NAME = select i1 true, ptr getelementptr (i8, ptr @pair, i64 8), ptr null",
		"%NAME = call ptr @rt.dynamic.list(ptr @runtime$False, ptr @runtime$None)")
}

// edgeModule applies an operator to pairs of operands, one pair a function.
func edgeModule(o ir.Operator) string {
	var text strings.Builder
	params, args, seconds := "ptr, ptr", "ptr %x, ptr %y", edgeOperands()
	switch {
	case o.Takes(1):
		params, args, seconds = "ptr", "ptr %x", seconds[:1]
	case o.Takes(3):
		params, args = params+", ptr", args+", ptr @runtime$True"
	}
	fmt.Fprintf(&text, "%sdeclare ptr @rt.dynamic.%s(%s)\n", edgeDeclarations, o, params)
	for i, x := range edgeOperands() {
		for j, y := range seconds {
			if len(seconds) > 1 && (i*len(seconds)+j+int(o))%*stride != 0 {
				continue
			}
			result := "%r"
			if o == ir.DynSetItem {
				result = "%x"
			}
			fmt.Fprintf(&text, "define ptr @f%d.%d() {\n%s\n%s\n%%r = call ptr @rt.dynamic.%s(%s)\nret ptr %s\n}\n",
				i, j, strings.ReplaceAll(x, "NAME", "x"), strings.ReplaceAll(y, "NAME", "y"), o, args, result)
		}
	}
	return text.String()
}

// The rules must agree with the interpreter where arithmetic is hardest: on
// overflow, signs, zeros, NaN, long shifts and the ends of a container.
func TestOperatorsAtTheEdges(t *testing.T) {
	registry := passes.Builtin()
	pipeline, err := registry.Parse("simplify")
	if err != nil {
		t.Fatal(err)
	}
	driver, checker := passes.NewDriver(registry), new(interp.Checker)
	driver.Verify = true
	for o := ir.DynAdd; o <= ir.DynSetItem; o++ {
		m, err := llvm.Parse(o.String(), []byte(edgeModule(o)), 1)
		if err != nil {
			t.Fatal(err)
		}
		compared := 0
		for _, f := range m.Funcs() {
			before := f.Clone()
			if err := driver.Run(pipeline, f); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(llvm.FuncString(f), "rt.dynamic."+o.String()) {
				continue
			}
			switch result := checker.Check(before, f); result.Verdict {
			case interp.Differs:
				t.Fatalf("%s\n%s%s", result.Reason, llvm.FuncString(before), llvm.FuncString(f))
			case interp.Same:
				compared++
			}
		}
		if compared == 0 {
			t.Errorf("%s was never compared", o)
		}
	}
}
