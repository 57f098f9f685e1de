package amd64_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A sample is a random type, a constant of it, and the paths to its scalars.
type sample struct {
	typ, constant string
	scalars       []scalarAt
}

type scalarAt struct{ path, typ, constant string }

func randomSample(random *rand.Rand, depth int) sample {
	if depth == 0 || random.IntN(3) == 0 {
		types := strings.Fields("i1 i8 i16 i32 i64 i64 i128 float double double")
		typ, constant := types[random.IntN(len(types))], fmt.Sprint(random.IntN(200)-100)
		switch {
		case typ == "i1":
			constant = fmt.Sprint(random.IntN(2) == 0)
		case typ[0] != 'i':
			constant += ".5"
		}
		return sample{typ, constant, []scalarAt{{"", typ, constant}}}
	}
	var s sample
	var types, constants []string
	isArray, member := random.IntN(3) == 0, sample{}
	for i := range random.IntN(6) {
		if i == 0 || !isArray {
			member = randomSample(random, depth-1)
		}
		types, constants = append(types, member.typ), append(constants, member.typ+" "+member.constant)
		for _, at := range member.scalars {
			s.scalars = append(s.scalars, scalarAt{fmt.Sprintf(", %d%s", i, at.path), at.typ, at.constant})
		}
	}
	s.typ, s.constant = "{"+strings.Join(types, ", ")+"}", "{"+strings.Join(constants, ", ")+"}"
	if isArray && len(types) > 0 {
		s.typ, s.constant = fmt.Sprintf("[%d x %s]", len(types), member.typ), "["+strings.Join(constants, ", ")+"]"
	}
	return s
}

// check reports the case if the value differs from the sample in any scalar.
func (s sample) check(w *strings.Builder, value string, number int) {
	for i, at := range s.scalars {
		name, compare := value, "icmp eq"
		if at.path != "" {
			name = fmt.Sprint(value, ".", i)
			fmt.Fprintf(w, "%s = extractvalue %s %s%s\n", name, s.typ, value, at.path)
		}
		if at.typ[0] != 'i' {
			compare = "fcmp oeq"
		}
		fmt.Fprintf(w, "%s.ok = %s %s %[1]s, %[4]s\ncall void @expect(i1 zeroext %[1]s.ok, i32 %[5]d)\n", name, compare, at.typ, at.constant, number)
	}
}

const conventionDriver = `#include <stdio.h>
void callers(void);
void expect(_Bool ok, int number) { if (!ok) printf("case %d differs\n", number); }
int main(void) { callers(); puts("ok"); }
`

// C cannot pass first-class aggregates, so here llc builds the other side of each call.
func TestAggregatesArePassedAsLLVMDoes(t *testing.T) {
	var callees, callers, declarations strings.Builder
	for number := range *randomCount {
		random := rand.New(rand.NewPCG(uint64(number), 2))
		result := randomSample(random, 2)
		var params, args []string
		var checks strings.Builder
		for i := range random.IntN(6) {
			arg, name := randomSample(random, 2), fmt.Sprintf("%%a%d", i)
			params, args = append(params, arg.typ+" "+name), append(args, arg.typ+" "+arg.constant)
			arg.check(&checks, name, number)
		}
		head, name := fmt.Sprintf("%s @f%d(%s)", result.typ, number, strings.Join(params, ", ")), fmt.Sprintf("%%r%d", number)
		fmt.Fprintf(&callees, "define %s {\n%sret %s %s\n}\n", head, &checks, result.typ, result.constant)
		fmt.Fprintf(&declarations, "declare %s\n", head)
		fmt.Fprintf(&callers, "%s = call %s @f%d(%s)\n", name, result.typ, number, strings.Join(args, ", "))
		result.check(&callers, name, number)
	}
	const common = target + "declare void @expect(i1 zeroext, i32)\n"
	sides := [2][]byte{
		[]byte(common + callees.String()),
		[]byte(common + declarations.String() + "define void @callers() {\n" + callers.String() + "ret void\n}\n"),
	}
	driver := tempFile(t, "main.c", []byte(conventionDriver))
	for i, ours := range []string{"our callee", "our caller"} {
		theirs := tempFile(t, "llc.o", llc(t, sides[1-i], "-O0"))
		expectOutput(t, ours, "ok\n", run(t, "gcc", object(t, parse(t, sides[i]), 1), theirs, driver))
	}
}
