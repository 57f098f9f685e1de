package llvm

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
)

func nested(open, middle, closing string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(closing, n)
}

func numbered(format string, n, step int) string {
	var src strings.Builder
	for i := range n {
		fmt.Fprintf(&src, format, (i+1)*step)
	}
	return src.String()
}

func TestLimitsAreWhereTheyAreDocumented(t *testing.T) {
	for name, limit := range map[string]struct {
		most   int
		source func(n int) string
		cause  string
	}{
		"arrays":   {500, func(n int) string { return "@g = external global " + nested("[1 x ", "i8", "]", n) }, "nested more than 500"},
		"structs":  {500, func(n int) string { return "@g = external global " + nested("{", "i8", "}", n) }, "nested more than 500"},
		"names":    {500, chainOfTypes, "nested more than 500"},
		"metadata": {500, func(n int) string { return "!0 = " + nested("!{", "", "}", n) }, "nested more than 500"},
		"constants": {500, func(n int) string {
			return "@g = global ptr " + nested("getelementptr (i8, ptr ", "@g", ", i64 1)", n)
		}, "nested more than 500"},
		"width":  {1 << 23, func(n int) string { return fmt.Sprintf("@g = external global i%d", n) }, "from 1 to 8388608 bits"},
		"lanes":  {1 << 16, func(n int) string { return fmt.Sprintf("@g = external global <%d x i8>", n) }, "at most 65536"},
		"digits": {100_000, func(n int) string { return "@g = global i400000 " + strings.Repeat("7", n) }, "at most 100000 digits"},
		"huge":   {128, func(n int) string { return numbered("@g%d = global i8388608 poison\n", n, 1) }, "at most 128 MiB together"},
		"huge, in equal lines": {128, func(n int) string {
			return "define void @f(ptr %p) {\n" + strings.Repeat("  store i8388608 -1, ptr %p\n", n) + "  ret void\n}\n; the end\n"
		}, "at most 128 MiB together"},
	} {
		if _, err := Parse("in.ll", []byte(limit.source(limit.most)), 1); err != nil {
			t.Errorf("%s, at the limit: %v", name, err)
		}
		if _, err := Parse("in.ll", []byte(limit.source(limit.most+1)), 1); err == nil || !strings.Contains(err.Error(), limit.cause) {
			t.Errorf("%s, over the limit: got %v, want %q", name, err, limit.cause)
		}
	}
}

func TestReadingABodyAgainUsesUpNoLimit(t *testing.T) {
	file, err := Open("in.ll", []byte("define i8388608 @f() {\n  ret i8388608 poison\n}"))
	for i := 0; i < 200 && err == nil; i++ {
		err = file.NewReader().Read(0, new(ir.Func))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestGapsInNumbersTakeLittleMemory(t *testing.T) {
	const items = 20_000
	for name, src := range map[string]string{
		"metadata": numbered("!%d = !{}\n", items, 1000),
		"values":   inBody(numbered("  %%%d = add i32 %%a, 1\n", items, 1000) + "  ret i32 0"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Parse("in.ll", []byte(src), 1)
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / items; err != nil || each > 5000 {
			t.Errorf("%s: %d bytes for each, and %v", name, each, err)
		}
	}
}
