package amd64_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var randomCount = flag.Int("random", 80, "how many random functions to compare with llc's")

// These loops keep more values alive than there are registers, across calls,
// and pass them round in phis, so they need spills and cycles of moves.
func TestRegisterPressure(t *testing.T) {
	var s suite
	s.text.WriteString(pressureCallees)
	for seed := range *randomCount {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		s.add("i64", "i64", pressureLoop(random, 2+random.IntN(6<<(seed%4))))
	}
	s.compare(t)
}

func pressureLoop(random *rand.Rand, n int) string {
	var setup, phis, body, sum strings.Builder
	live := []string{"%a", "%b"}
	pick := func() string { return live[random.IntN(len(live))] }
	for i := range n {
		fmt.Fprintf(&setup, "%%s%d = mul i64 %%%c, %d; ", i, 'a'+i%3, random.Int64())
		live = append(live, fmt.Sprintf("%%p%d", i))
	}
	for i := range 2 * n {
		step := pressureSteps[random.IntN(len(pressureSteps))]
		name := fmt.Sprintf("%%v%d", i)
		body.WriteString(strings.NewReplacer("$v", name, "$l", name[1:], "$x", pick(), "$y", pick(), "$z", pick()).Replace(step) + "; ")
		live = append(live, name)
	}
	sum.WriteString("%t0 = add i64 0, 0; ")
	for i := range n {
		next := pick()
		if random.IntN(2) == 0 {
			next = fmt.Sprintf("%%p%d", (i+1)%n)
		}
		fmt.Fprintf(&phis, "%%p%d = phi i64 [%%s%[1]d, %%0], [%s, %%latch]; ", i, next)
		fmt.Fprintf(&sum, "%%u%d = mul i64 %%t%[1]d, 31; %%t%d = add i64 %%u%[1]d, %[3]s; ", i, i+1, pick())
	}
	return setup.String() + "br label %loop; loop:; " + phis.String() + "%i = phi i32 [0, %0], [%j, %latch]; " + body.String() +
		"br label %latch; latch:; %j = add i32 %i, 1; %more = icmp ult i32 %j, 5; br i1 %more, label %loop, label %done; done:; " +
		sum.String() + fmt.Sprintf("%%r = add i64 %%t%d, 0", n)
}

var pressureSteps = []string{
	"$v = add i64 $x, $y", "$v = sub i64 $x, $y", "$v = mul i64 $x, $y", "$v = xor i64 $x, 77", "$v = add i64 $x, 1",
	"$v.n = and i64 $y, 63; $v = lshr i64 $x, $v.n",
	"$v.n = or i64 $y, 1; $v = urem i64 $x, $v.n",
	"$v.k = icmp slt i64 $x, $y; $v = select i1 $v.k, i64 $z, i64 $x",
	"$v.a = trunc i64 $x to i32; $v.b = trunc i64 $y to i32; $v.c = sub i32 $v.a, $v.b; $v = zext i32 $v.c to i64",
	"$v.a = trunc i64 $x to i8; $v.b = ashr i8 $v.a, 2; $v = sext i8 $v.b to i64",
	"$v.a = sitofp i64 $x to double; $v.b = fmul double $v.a, 0.25; $v = bitcast double $v.b to i64",
	"$v = call i64 @mix(i64 $x, i64 $y, i64 $z, i64 $y, i64 3, i64 $x, i64 $z)",
	"$v.i = and i64 $x, 7; $v.p = getelementptr i64, ptr %in, i64 $v.i; $v.a = load i64, ptr $v.p; $v = sub i64 $y, $v.a; store i64 $z, ptr $v.p",
	"$v.a = load i64, ptr %in; $v.b = add i64 $v.a, $x; store i64 $v.b, ptr %in; $v = load i64, ptr %b.at",
	"$v.a = zext i64 $x to i128; $v.b = sext i64 $y to i128; $v.c = mul i128 $v.a, $v.b; $v.d = sub i128 $v.c, $v.a; $v.e = lshr i128 $v.d, 37; $v = trunc i128 $v.e to i64",
	"$v.a = sext i64 $x to i128; $v.n = and i64 $y, 127; $v.m = zext i64 $v.n to i128; $v.b = shl i128 $v.a, $v.m; $v.k = icmp sgt i128 $v.b, $v.a; $v = sext i1 $v.k to i64",
	"$v.p = call {i64, i1} @llvm.umul.with.overflow.i64(i64 $x, i64 $y); $v.a = extractvalue {i64, i1} $v.p, 0; $v.o = extractvalue {i64, i1} $v.p, 1; $v = select i1 $v.o, i64 $z, i64 $v.a",
	"$v = call i64 @llvm.uadd.sat.i64(i64 $x, i64 $y)", "$v = call i64 @llvm.fshl.i64(i64 $x, i64 $x, i64 $y)", "$v = call i64 @llvm.cttz.i64(i64 $x, i1 false)",
	"$v.a = trunc i64 $x to i32; $v.b = trunc i64 $y to i16; $v.c = zext i16 $v.b to i32; $v.n = add i32 $v.c, 1; $v.d = sdiv i32 $v.a, $v.n; $v = zext i32 $v.d to i64",
	"$v.a = trunc i64 $x to i16; $v.b = load i16, ptr %c.at; $v.c = xor i16 $v.b, $v.a; store i16 $v.c, ptr %c.at; $v.d = load i32, ptr %c.at; $v = zext i32 $v.d to i64",
	"$v.a = atomicrmw add ptr %b.at, i64 $x seq_cst; $v = atomicrmw umin ptr %c.at, i64 $y seq_cst",
	"$v.a = sitofp i64 $x to double; $v.b = uitofp i64 $y to double; $v.c = call i64 @mix(i64 1, i64 $z, i64 $z, i64 4, i64 5, i64 $x, i64 7); " +
		"$v.k = fcmp ult double $v.a, $v.b; $v.d = select i1 $v.k, double $v.b, double 3.0; $v.e = fsub double $v.d, $v.a; $v = bitcast double $v.e to i64",
	"$v.a = trunc i64 $x to i32; $v.b = add i32 $v.a, 9; $v.k = icmp slt i64 $y, $z; $v.m = trunc i64 $x to i1; $v.n = or i1 $v.k, $v.m; br i1 $v.n, label $v.t, label $v.e; " +
		"$l.t:; br label $v.j; $l.e:; br label $v.j; $l.j:; $v.c = phi i32 [$v.a, $v.t], [$v.b, $v.e]; $v = zext i32 $v.c to i64",
	"br label $v.s; $l.s:; $v.a = and i64 $x, 7; switch i64 $v.a, label $v.j [i64 0, label $v.t i64 2, label $v.e i64 3, label $v.t i64 6, label $v.e]; " +
		"$l.t:; br label $v.j; $l.e:; br label $v.j; $l.j:; $v = phi i64 [$z, $v.s], [$y, $v.t], [11, $v.e]",
	"br label $v.s; $l.s:; $v.k = icmp sgt i64 $x, $y; br i1 $v.k, label $v.j, label $v.t; $l.t:; br label $v.j; $l.j:; $v = phi i64 [0, $v.s], [$z, $v.t]",
	"$v.k = icmp ult i64 $x, $y; br i1 $v.k, label $v.t, label $v.e; $l.t:; $v.a = xor i64 $z, $x; br label $v.j; $l.e:; br label $v.j; " +
		"$l.j:; $v = phi i64 [$v.a, $v.t], [$y, $v.e]",
}

const pressureCallees = `declare {i64, i1} @llvm.umul.with.overflow.i64(i64, i64)
declare i64 @llvm.uadd.sat.i64(i64, i64)
declare i64 @llvm.fshl.i64(i64, i64, i64)
declare i64 @llvm.cttz.i64(i64, i1)

define i64 @mix(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g) {
  %p = sub i64 %a, %g
  %q = mul i64 %p, %f
  %r = xor i64 %q, %c
  %s = add i64 %r, %b
  ret i64 %s
}
`
