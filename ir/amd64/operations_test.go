package amd64_test

import (
	"fmt"
	"strings"
	"testing"
)

// A suite is a module of functions void(ptr in, ptr out), which
// testdata/operations/main.c runs on many inputs.
type suite struct {
	text  strings.Builder
	names []string
}

const target = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
`

// add makes a case of lines that compute %r, of type R, from %a, %b and %c, of type T.
func (s *suite) add(operand, result, lines string) {
	lines = strings.NewReplacer("$T", operand, "$R", result, "; ", "\n").Replace(lines)
	fmt.Fprintf(&s.text, "define void @f%d(ptr %%in, ptr %%out) {\n", len(s.names))
	for i, name := range []string{"a", "b", "c"} {
		fmt.Fprintf(&s.text, "%%%s.at = getelementptr i8, ptr %%in, i64 %d\n", name, 64*i)
		s.load(operand, name)
	}
	s.text.WriteString(lines + "\n")
	s.store(result)
	s.text.WriteString("ret void\n}\n")
	s.names = append(s.names, strings.ReplaceAll(lines[max(0, len(lines)-150):], "\n", "; "))
}

// load truncates integers from a wider load, so that they have junk above them.
func (s *suite) load(t, name string) {
	switch {
	case t[0] == 'i':
		fmt.Fprintf(&s.text, "%%%s.w = load i512, ptr %%%[1]s.at\n%%%[1]s = trunc i512 %%%[1]s.w to %s\n", name, t)
	case t == "x86_fp80" || t == "fp128":
		fmt.Fprintf(&s.text, "%%%s.w = load double, ptr %%%[1]s.at\n%%%[1]s = fpext double %%%[1]s.w to %s\n", name, t)
	default:
		fmt.Fprintf(&s.text, "%%%s = load %s, ptr %%%[1]s.at\n", name, t)
	}
}

// store leaves out what may differ: the payload of a NaN, and bits above an odd width.
func (s *suite) store(t string) {
	switch {
	case t[0] == 'i':
		fmt.Fprintf(&s.text, "%%r.w = zext %s %%r to i512\nstore i512 %%r.w, ptr %%out\n", t)
	case strings.Contains(t, "float") || strings.Contains(t, "double") || strings.Contains(t, "fp"):
		cond := "i1"
		if lanes, _, isVector := strings.Cut(t, " x "); isVector {
			cond = lanes + " x i1>"
		}
		fmt.Fprintf(&s.text, "%%r.nan = fcmp uno %s %%r, %%r\n%%r.w = select %s %%r.nan, %[1]s zeroinitializer, %[1]s %%r\nstore %[1]s %%r.w, ptr %%out\n", t, cond)
	default:
		fmt.Fprintf(&s.text, "store %s %%r, ptr %%out\n", t)
	}
}

// compare builds the suite with the generator and with llc.
func (s *suite) compare(t *testing.T) {
	var table []string
	for i, name := range s.names {
		fmt.Fprintf(&s.text, "@n%d = constant [%d x i8] c\"%s\\00\"\n", i, len(name)+1, name)
		table = append(table, fmt.Sprintf("ptr @n%d, ptr @f%[1]d", i))
	}
	fmt.Fprintf(&s.text, "@cases = constant [%d x ptr] [%s, ptr null]\n", 2*len(table)+1, strings.Join(table, ", "))
	// The assembler adds the declarations of intrinsics.
	src := opt(t, []byte(target+s.text.String()), "verify")
	const driver = "testdata/operations/main.c"
	want := strings.Split(run(t, "gcc", llc(t, src, "-O0"), "-O1", driver), "\n")
	got := strings.Split(run(t, "gcc", object(t, parse(t, src), 1), "-O1", driver), "\n")
	if len(got) != len(s.names)+1 || len(want) != len(got) {
		t.Fatalf("%d cases printed %d and %d lines", len(s.names), len(want), len(got))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("@f%d differs from llc's: %s", i, got[i])
		}
	}
}

var widths = []int{1, 5, 8, 16, 24, 32, 47, 64, 100, 128, 200}

func TestIntegerOperations(t *testing.T) {
	var s suite
	for _, width := range widths {
		typ := fmt.Sprint("i", width)
		s.addArithmetic(typ, width)
		s.addIntegerIntrinsics(typ, width)
		for pred := range strings.FieldsSeq("eq ne ult ule ugt uge slt sle sgt sge") {
			s.add(typ, "i1", "%r = icmp "+pred+" $T %a, %b")
			s.add(typ, typ, "%k = icmp "+pred+" $T %a, 1; %r = select i1 %k, $T %b, $T %c")
		}
		for _, other := range widths {
			if to := fmt.Sprint("i", other); other > width {
				s.add(typ, to, "%r = zext $T %a to $R")
				s.add(typ, to, "%r = sext $T %a to $R")
			}
		}
		s.add(typ, typ, "store volatile $T %a, ptr %in; %r = load volatile $T, ptr %in")
		s.add(typ, "i8", "switch $T %a, label %x [$T -1, label %y $T 0, label %z]; x:; br label %z; y:; br label %z; z:; %r = phi i8 [1, %x], [2, %y], [3, %0]")
	}
	s.compare(t)
}

func (s *suite) addArithmetic(typ string, width int) {
	for op := range strings.FieldsSeq("add sub mul and or xor") {
		for _, operands := range []string{"%a, %b", "%a, 1", "%a, -1", "0, %a"} {
			s.add(typ, typ, "%r = "+op+" $T "+operands)
		}
	}
	if width == 1 {
		return
	}
	for op := range strings.FieldsSeq("shl lshr ashr") {
		s.add(typ, typ, fmt.Sprintf("%%n = and $T %%b, 15; %%m = mul $T %%n, %d; %%k = lshr $T %%m, %d; %%r = %s $T %%a, %%k", max(width/16, 1), 16/(width+1), op))
		s.add(typ, typ, fmt.Sprintf("%%r = %s $T %%a, %d", op, width*2/3))
	}
	for op := range strings.FieldsSeq("udiv urem sdiv srem") {
		if width <= 128 {
			s.add(typ, typ, "%n = and $T %b, -2; %d = or $T %n, 2; %r = "+op+" $T %a, %d")
			s.add(typ, typ, "%r = "+op+" $T %a, 4")
		}
	}
}

func (s *suite) addIntegerIntrinsics(typ string, width int) {
	call := func(result, name, args string) {
		s.add(typ, result, "%r = call $R @llvm."+name+"("+args+")")
	}
	for name := range strings.FieldsSeq("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat") {
		call(typ, name, "$T %a, $T %b")
	}
	for name := range strings.FieldsSeq("abs ctlz cttz") {
		call(typ, name, "$T %a, i1 false")
	}
	call(typ, "ctpop", "$T %a")
	call(typ, "bitreverse", "$T %a")
	call("i32", "scmp", "$T %a, $T %b")
	call("i8", "ucmp", "$T %a, $T %b")
	if width%16 == 0 {
		call(typ, "bswap", "$T %a")
	}
	for _, args := range []string{"$T %a, $T %b, $T %c", "$T %a, $T %a, $T %c", "$T %a, $T %b, $T 1", "$T %a, $T %a, $T -1"} {
		if width <= 128 {
			call(typ, "fshl", args)
			call(typ, "fshr", args)
		}
	}
	for name := range strings.FieldsSeq("sadd uadd ssub usub smul umul") {
		if width > 1 {
			s.add(typ, typ, "%p = call {$T, i1} @llvm."+name+".with.overflow($T %a, $T %b); %v = extractvalue {$T, i1} %p, 0; "+
				"%o = extractvalue {$T, i1} %p, 1; %w = sext i1 %o to $T; %r = xor $T %v, %w")
		}
	}
}

func TestFloatOperations(t *testing.T) {
	var s suite
	types := []string{"float", "double", "x86_fp80", "fp128"}
	for i, typ := range types {
		for op := range strings.FieldsSeq("fadd fsub fmul fdiv frem") {
			s.add(typ, typ, "%r = "+op+" $T %a, %b")
		}
		s.add(typ, typ, "%r = fneg $T %a")
		for pred := range strings.FieldsSeq("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true") {
			s.add(typ, "i1", "%r = fcmp "+pred+" $T %a, %b")
			s.add(typ, typ, "%k = fcmp "+pred+" $T %a, %b; br i1 %k, label %x, label %y; x:; br label %y; y:; %r = phi $T [%a, %0], [%c, %x]")
		}
		for _, wider := range types[i+1:] {
			s.add(typ, wider, "%r = fpext $T %a to $R")
			s.add(wider, typ, "%q = fdiv $T %a, %b; %r = fptrunc $T %q to $R")
		}
		for integer := range strings.FieldsSeq("i1 i8 i24 i32 i64 i128") {
			s.add(integer, typ, "%r = sitofp $T %a to $R")
			s.add(integer, typ, "%r = uitofp $T %a to $R")
			s.add(typ, integer, "%r = call $R @llvm.fptosi.sat($T %a)")
			s.add(typ, integer, "%r = call $R @llvm.fptoui.sat($T %a)")
		}
		for name := range strings.FieldsSeq("fabs sqrt floor ceil trunc round rint") {
			s.add(typ, typ, "%r = call $T @llvm."+name+"($T %a)")
		}
		s.add(typ, typ, "%r = call $T @llvm.copysign($T %a, $T %b)")
		s.add(typ, typ, "%r = call $T @llvm.fmuladd($T %a, $T %b, $T %c)")
	}
	for _, typ := range types[:2] {
		s.add(typ, typ, "%r = call $T @llvm.minimum($T %a, $T %b)")
		s.add(typ, typ, "%r = call $T @llvm.maximum($T %a, $T %b)")
		for _, classes := range []int{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 3, 504, 516} {
			s.add(typ, "i1", fmt.Sprintf("%%r = call i1 @llvm.is.fpclass($T %%a, i32 %d)", classes))
		}
	}
	s.compare(t)
}

func TestVectorOperations(t *testing.T) {
	var s suite
	for _, v := range []struct {
		lanes int
		elem  string
	}{{16, "i8"}, {8, "i16"}, {4, "i32"}, {2, "i64"}, {3, "i16"}, {8, "i32"}, {2, "i8"}, {4, "float"}, {2, "float"}, {3, "double"}} {
		typ, bools := fmt.Sprintf("<%d x %s>", v.lanes, v.elem), fmt.Sprintf("<%d x i1>", v.lanes)
		ops, tests := "fadd fsub fmul fdiv", []string{"fcmp olt", "fcmp une"}
		if v.elem[0] == 'i' {
			ops, tests = "add sub mul and or xor", []string{"icmp eq", "icmp slt", "icmp sgt", "icmp ule"}
			for op := range strings.FieldsSeq("shl lshr ashr udiv") {
				s.add(typ, typ, "%r = "+op+" $T %a, splat ("+v.elem+" 3)")
			}
			s.add(typ, typ, "%r = call $T @llvm.umin($T %a, $T %b)")
			s.add(typ, v.elem, "%r = call $R @llvm.vector.reduce.add($T %a)")
			s.add(typ, fmt.Sprintf("<%d x float>", v.lanes), "%r = sitofp $T %a to $R")
		}
		for op := range strings.FieldsSeq(ops) {
			s.add(typ, typ, "%r = "+op+" $T %a, %b")
		}
		for _, test := range tests {
			mask := "%k = " + test + " $T %a, %b; "
			s.add(typ, typ, mask+"%r = select "+bools+" %k, $T %a, $T %c")
			s.add(typ, fmt.Sprint("i", v.lanes), mask+"%r = bitcast "+bools+" %k to $R")
		}
		s.add(typ, typ, "%w = load i8, ptr %in; %i = and i8 %w, 1; %e = extractelement $T %b, i8 %i; %r = insertelement $T %a, "+v.elem+" %e, i32 1")
		for _, pick := range []func(i, n int) int{
			func(i, n int) int { return i/2 + i%2*n },
			func(i, n int) int { return n/2 + i/2 + i%2*n },
			func(i, n int) int { return n - 1 - i },
			func(i, n int) int { return (5*i + 1) % (2 * n) },
		} {
			var mask []string
			for i := range v.lanes {
				mask = append(mask, fmt.Sprint("i32 ", pick(i, v.lanes)))
			}
			s.add(typ, typ, fmt.Sprintf("%%r = shufflevector $T %%a, $T %%b, <%d x i32> <%s>", v.lanes, strings.Join(mask, ", ")))
		}
	}
	s.add("<4 x i32>", "i128", "%r = bitcast $T %a to $R")
	s.add("i64", "<4 x i16>", "%r = bitcast $T %a to $R")
	s.add("i16", "<16 x i8>", "%k = bitcast $T %a to <16 x i1>; %r = sext <16 x i1> %k to $R")
	s.compare(t)
}
