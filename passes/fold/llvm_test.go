package fold_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes/fold"
)

// Every 8-bit input is tested in package combine. These are the edges of the other types.
var edgeValues = map[string]string{
	"i1":        "true false",
	"i33":       "0 1 -1 32 33 4294967295 -4294967296",
	"i64":       "0 1 -1 2 63 64 4294967296 3037000500 9007199791611905 9223372036854775807 -9223372036854775808",
	"i128":      "0 1 -1 -7 127 18446744073709551616 170141183460469231731687303715884105727",
	"float":     "0.0 -0.0 1.0 -1.5 3.0 16777216.0 0x3FB99999A0000000 0x47EFFFFFE0000000 0x7FF0000000000000 0x7FF8000000000000",
	"double":    "0.0 -0.0 0.1 -0.5 3.0 255.5 1.0e300 0x43E0000000000000 0xC3E0000000000000 0xFFF0000000000000 0x7FF8000000000000",
	"<2 x i16>": "zeroinitializer <i16~1,i16~-2> <i16~3,i16~15>",
}

type instruction struct{ result, text string }

func instructions() (all []instruction) {
	for _, t := range []string{"i33", "i64", "i128", "float", "double", "<2 x i16>"} {
		ops, test, truth := "add add~nsw sub~nuw sub~nsw mul mul~nsw mul~nuw udiv sdiv urem srem shl shl~nsw lshr ashr and or xor", "icmp~ult icmp~sge icmp~ne", "i1"
		if t == "float" || t == "double" {
			ops, test = "fadd fsub fmul fdiv frem", "fcmp~oeq fcmp~ult fcmp~one fcmp~uno"
		} else if t[0] == '<' {
			truth = "<2 x i1>"
		}
		for x := range strings.FieldsSeq(edgeValues[t]) {
			for y := range strings.FieldsSeq(edgeValues[t]) {
				for op := range strings.FieldsSeq(ops) {
					all = append(all, instruction{t, fmt.Sprintf("%s %s %s, %s", op, t, x, y)})
				}
				for op := range strings.FieldsSeq(test) {
					all = append(all, instruction{truth, fmt.Sprintf("%s %s %s, %s", op, t, x, y)})
				}
				if t == "i64" {
					all = append(all, instruction{"{ i64, i1 }", fmt.Sprintf("call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %s, i64 %s)", x, y)})
				}
			}
		}
	}
	for cast := range strings.FieldsSeq(`trunc:i64:i33 sext:i33:i64 sext:i64:i128 zext:i64:i128 trunc:i128:i64 sitofp:i64:float uitofp:i64:float
		uitofp:i64:double sitofp:i1:double fptosi:double:i64 fptoui:double:i64 fptoui:double:i8 fptosi:float:i8 fptrunc:double:float
		fpext:float:double bitcast:double:i64 bitcast:i64:<2~x~i32>`) {
		parts := strings.Split(cast, ":")
		for x := range strings.FieldsSeq(edgeValues[parts[1]]) {
			all = append(all, instruction{parts[2], fmt.Sprintf("%s %s %s to %s", parts[0], parts[1], x, parts[2])})
		}
	}
	for offset := range 12 {
		for _, t := range []string{"i8", "i16", "float", "<2 x i16>"} {
			all = append(all, instruction{t, fmt.Sprintf("load %s, ptr getelementptr (i8, ptr @data, i64 %d), align 1", t, offset)})
		}
	}
	return all
}

func TestAgreesWithLLVM(t *testing.T) {
	for _, layout := range []string{"e", "E"} {
		var text strings.Builder
		fmt.Fprintf(&text, "target datalayout = %q\n", layout)
		text.WriteString("@data = constant { i8, i32, [2 x i16], [4 x i8] } { i8 1, i32 305419896, [2 x i16] [i16 -2, i16 770], [4 x i8] c\"abcd\" }\n")
		text.WriteString("declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)\n")
		all := instructions()
		for i, in := range all {
			fmt.Fprintf(&text, "define %s @f%d() {\n  %%r = %s\n  ret %[1]s %%r\n}\n", in.result, i, in.text)
		}
		src := []byte(strings.ReplaceAll(text.String(), "~", " "))
		theirs := parse(t, testenv.Run(t, src, testenv.LLVM(t, "opt"), "-S", "-passes=instsimplify"))
		declined := 0
		for i, f := range parse(t, src) {
			v, g := f.First(f.Entry()), theirs[i]
			got, want := fold.Inst(f, v, f.Args(v)), g.Arg(g.Last(g.Entry()), 0)
			if got == 0 {
				declined++
			} else if f.Op(got) == ir.OpPoison && f.Flags(v) != 0 {
				continue // LLVM's folder ignores flags
			} else if !same(f, got, g, want) {
				t.Errorf("%s: LLVM folds it to\n%s", all[i].text, llvm.FuncString(g))
			}
		}
		if declined > len(all)/10 {
			t.Errorf("%d of %d instructions did not fold", declined, len(all))
		}
	}
}

func parse(t *testing.T, src []byte) []*ir.Func {
	t.Helper()
	m, err := llvm.Parse("constants.ll", src, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m.Funcs()
}

// same compares constants of two modules. Any value will do where LLVM finds poison.
func same(f *ir.Func, x ir.Value, g *ir.Func, y ir.Value) bool {
	n := f.Module.NumElems(f.Type(x))
	for i := range int64(n) {
		ours, theirs := fold.Extract(f, x, []ir.Value{f.Int(ir.I32, i)}), fold.Extract(g, y, []ir.Value{g.Int(ir.I32, i)})
		if f.Op(ours) != ir.OpPoison && !same(f, ours, g, theirs) {
			return false
		}
	}
	return n > 0 || g.Op(y).IsUndefined() ||
		f.Op(x) == g.Op(y) && f.Module.ConstInfo(f.ConstOf(x)).Big().Cmp(g.Module.ConstInfo(g.ConstOf(y)).Big()) == 0
}
