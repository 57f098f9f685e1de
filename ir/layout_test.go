package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func TestLayoutAgreesWithLLVM(t *testing.T) {
	types := []string{
		"i1", "i24", "i64", "i65", "i128", "i300", "half", "double", "x86_fp80", "fp128", "ptr", "ptr addrspace(270)",
		"[3 x i24]", "<3 x float>", "<9 x i1>", "<2 x ptr>", "{}", "{ i8, i64, i8 }", "<{ i8, i64 }>", "{ i8, [2 x { i16, i8 }], i128 }",
	}
	for _, layout := range []string{
		"", "e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128", "E-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
		"e-p:16:8-i16:8-i32:8-i64:8-f64:32:64-f80:32-a:16-ni:1",
	} {
		var src strings.Builder
		fmt.Fprintf(&src, "target datalayout = %q\n", layout)
		for i, typ := range types {
			fmt.Fprintf(&src, "define i64 @size%d() { ret i64 ptrtoint (ptr getelementptr (%s, ptr null, i32 1) to i64) }\n", i, typ)
			fmt.Fprintf(&src, "define i64 @align%d() { ret i64 ptrtoint (ptr getelementptr ({ i8, %s }, ptr null, i32 0, i32 1) to i64) }\n", i, typ)
		}
		ours := parse(t, src.String())
		folded := parse(t, string(testenv.Run(t, []byte(src.String()), testenv.LLVM(t, "opt"), "-S", "-passes=instcombine")))
		for i, f := range folded.Funcs() {
			own := ours.Funcs()[i&^1]
			typ := ours.ConstInfo(ours.ConstInfo(own.ConstOf(own.Arg(own.Last(own.Entry()), 0))).Elems[0]).ElemType
			got := [...]uint64{ours.SizeOf(typ), ours.AlignOf(typ)}[i%2]
			if want := f.Arg(f.Last(f.Entry()), 0); !f.IsInt(want, int64(got)) {
				t.Errorf("%q: @%s of %s: got %d, want %d", layout, f.Name(), types[i/2], got, f.Bits(want))
			}
		}
	}
}

func TestLanesArePacked(t *testing.T) {
	for lane, stride := range map[string]int64{"i16": 2, "i24": 3, "i40": 5, "x86_fp80": 10, "i1": 1, "i20": 3} {
		m := parse(t, strings.ReplaceAll(`target datalayout = "e-i16:64"
@v = external global <5 x LANE>
@p = global ptr getelementptr (<5 x LANE>, ptr @v, i64 0, i64 3)
define ptr @f(ptr %p, i64 %i) {
  %known = getelementptr [2 x <5 x LANE>], ptr %p, i64 0, i64 0, i64 3
  %any = getelementptr <5 x LANE>, ptr %p, i64 0, i64 %i
  ret ptr %any
}`, "LANE", lane))
		f := m.Funcs()[0]
		known := f.First(f.Entry())
		if got, _ := f.ConstantOffset(known); got != 3*stride {
			t.Errorf("%s: lane 3 is at %d, want %d", lane, got, 3*stride)
		}
		if _, got, _ := m.ConstAddress(m.GlobalInfo(m.LookupGlobal("p")).Init); got != 3*stride {
			t.Errorf("%s: lane 3 of a global is at %d, want %d", lane, got, 3*stride)
		}
		for step := range f.GEPSteps(f.Next(known)) {
			if step.Index != 0 && step.Scale != stride {
				t.Errorf("%s: the scale is %d, want %d", lane, step.Scale, stride)
			}
		}
		vector := f.ElemType(f.Next(known))
		if got := m.ElemAt(vector, uint64(3*stride)); got != 3 {
			t.Errorf("%s: the offset of lane 3 is in lane %d", lane, got)
		}
	}
}
