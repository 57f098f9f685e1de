package changes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// function makes a listing of lines with semicolons between.
func function(body string) string {
	listing := "define i32 @(i32 %0, ptr %1) {\n2:\n"
	for line := range strings.SplitSeq(body, "; ") {
		if strings.HasSuffix(line, ":") {
			listing += "\n" + line + "\n"
		} else {
			listing += "  " + line + "\n"
		}
	}
	return listing + "}\n"
}

func assembly(body string) string { return "f:\n\t" + strings.ReplaceAll(body, "; ", "\n\t") + "\n" }

func kindsOf(base, head string) []*Kind {
	var tally Tally
	tally.Add(0, Compare(base, head))
	return tally.Kinds()
}

func TestTitles(t *testing.T) {
	for _, c := range []struct {
		listing    func(string) string
		base, head string
		want       []string
	}{
		{function, "%3 = add i32 %0, 1; ret i32 %3", "%3 = add nuw nsw i32 %0, 1; ret i32 %3", []string{"add: gains nsw, gains nuw"}},
		{function, "%3 = load i32, ptr %1, align 4, !tbaa; ret i32 %3", "%3 = load i32, ptr %1, align 8, !tbaa; ret i32 %3", []string{"load: another align"}},
		{function, "%3 = mul i32 %0, 4; ret i32 %3", "%3 = shl i32 %0, 2; ret i32 %3", []string{"mul → shl"}},
		{function, "%3 = add i32 %0, 0; ret i32 %3", "ret i32 %0", []string{"removes add"}},
		{function, "%3 = and i32 %0, -4; %4 = icmp eq i32 %3, 0; ret i1 %4", "%3 = icmp ult i32 %0, 4; ret i1 %3", []string{"removes and; alters icmp"}},
		{function, "%3 = icmp ult i32 %0, 4; ret i1 %3", "%3 = icmp ugt i32 4, %0; ret i1 %3", []string{"icmp: operands swapped"}},
		{
			function, "%3 = icmp slt i32 %0, 9; call void @f(); %4 = select i1 %3, i32 %0, i32 9; ret i32 %4",
			"call void @f(); %3 = call i32 @llvm.smin.i32(i32 %0, i32 9); ret i32 %3", []string{"icmp, select → llvm.smin"},
		},
		{
			function, "%3 = mul i32 %0, 4; %4 = udiv i32 %0, 8; call void @f(i32 %3, i32 %4)",
			"%3 = shl i32 %0, 2; %4 = lshr i32 %0, 3; call void @f(i32 %3, i32 %4)", []string{"mul → shl", "udiv → lshr"},
		},
		{
			function, "%3 = add i32 %0, 1; call void @f(); call void @g(); ret i32 %3",
			"call void @f(); call void @g(); %3 = add i32 %0, 1; ret i32 %3", []string{"an instruction moves"},
		},
		{
			function, "switch i32 %0, label %3 [;   i32 1, label %4; ]; 3:; ret i32 0; 4:; ret i32 1",
			"%3 = icmp eq i32 %0, 1; br i1 %3, label %5, label %4; 4:; ret i32 0; 5:; ret i32 1", []string{"switch → br, icmp"},
		},
		{function, "call void @f(); ret i32 %0", "call void @g(); ret i32 %0", []string{"call: another callee"}},
		{assembly, "mov %edi,%eax; add $0x1,%eax; ret", "mov %edi,%ecx; add $0x1,%ecx; ret", []string{"other registers or names"}},
		{assembly, "mov $0x0,%eax; add %eax,%edx; ret", "xor %ecx,%ecx; add %ecx,%edx; ret", []string{"mov → xor"}},
		{assembly, "add %esi,%eax; ret", "add 0x8(%rsp),%eax; ret", []string{"add: another form of operand"}},
		{assembly, "inc %eax; nop; ret", "add $0x1,%eax; data32 nopw (%rax); nopl (%rax); ret", []string{"inc → add", "other padding"}},
		{assembly, "0 LOAD_FAST x; 2 RETURN_VALUE", "0 LOAD_FAST x; 2 COPY 1; 4 RETURN_VALUE", []string{"adds COPY"}},
	} {
		var got []string
		for _, k := range kindsOf(c.listing(c.base), c.listing(c.head)) {
			got = append(got, k.Title)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s\nto %s:\ngot %q, want %q", c.base, c.head, got, c.want)
		}
	}
}

// The rewrite fires on any type and operand, beside other code and in chains with itself.
func TestOneRewriteIsOneKind(t *testing.T) {
	const functions = 500
	random := rand.New(rand.NewPCG(1, 2))
	var tally Tally
	for i := range functions {
		kind, length := fmt.Sprint("i", 8<<random.IntN(4)), 1+i%40
		var base, head []string
		for value := 3; value < 3+length; value++ {
			start := fmt.Sprintf("%%%d = ", value)
			operands := fmt.Sprintf(" %s %%%d, ", kind, value-1-random.IntN(min(3, value-2)))
			operation, shift := []string{"mul", "add", "xor", "sub"}[random.IntN(4)], 1+random.IntN(6)
			if operation == "mul" || value == 3 {
				base = append(base, fmt.Sprint(start, "mul", operands, 1<<shift))
				head = append(head, fmt.Sprint(start, "shl", operands, shift))
			} else {
				line := fmt.Sprint(start, operation, operands, random.IntN(100))
				base, head = append(base, line), append(head, line)
			}
		}
		end := fmt.Sprintf("; ret %s %%%d", kind, 2+length)
		tally.Add(i, Compare(function(strings.Join(base, "; ")+end), function(strings.Join(head, "; ")+end)))
	}
	kinds := tally.Kinds()
	if len(kinds) > 5 || kinds[0].Title != "mul → shl" || len(kinds[0].Functions) != functions {
		for _, k := range kinds {
			t.Errorf("%s in %d functions", k.Title, len(k.Functions))
		}
	}
	if example := kinds[0].Example; example.Function != 0 || len(example.Rows) != 3 {
		t.Errorf("the example is not the smallest: %+v", example)
	}
}

func TestKindsAreRankedByEffect(t *testing.T) {
	var tally Tally
	for i := range 3 {
		tally.Add(i, Compare(function("%3 = add i32 %0, 1"), function("%3 = add nuw i32 %0, 1")))
	}
	tally.Add(3, Compare(function("ret void"), function(strings.Repeat("call void @f(); ", 5)+"ret void")))
	tally.Add(4, Compare(function("fence seq_cst; ret void"), function("ret void")))
	var got []string
	for _, k := range tally.Kinds() {
		got = append(got, k.Title)
	}
	if want := []string{"adds call", "add: gains nuw", "removes fence"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEveryDiffHasAKindAndTheirInstructionsAddUp(t *testing.T) {
	const marker = "call void @llvm.lifetime.end.p0(ptr %1)"
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"%3 = add i32 %0, 1", "%4 = add nsw i32 %3, %3", "%5 = phi i32 [ %3, %2 ], [ 0, %6 ]", "6:", marker,
		"br label %6", "call void @f(i32 %4)", "ret i32 %5", "unreachable",
	}), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		base, head := lines.Draw(t, "base"), lines.Draw(t, "head")
		kinds := kindsOf(function(strings.Join(base, "; ")), function(strings.Join(head, "; ")))
		gained := int64(0)
		for _, k := range kinds {
			gained += k.Instructions
		}
		instructions := func(body []string) int {
			return len(slices.DeleteFunc(body, func(line string) bool { return line == "6:" || line == marker }))
		}
		if want := int64(instructions(head) - instructions(base)); len(kinds) == 0 || gained != want {
			t.Fatalf("%d kinds gain %d instructions, want %d", len(kinds), gained, want)
		}
	})
}

// A table's listing may be any text at all.
func TestAnyTextHasAKind(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"define ", "\n", "  ", "    ", "%", "1", "%2", "99999999999999999999", ":", " = ", "\"", "@", "llvm.", "(", ")", "<", "i8", "align", "splat", "!", " !{", "é", "\xff", "call",
	}))
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom([]string{"", "define "}).Draw(t, "start")
		kinds := kindsOf(start+strings.Join(pieces.Draw(t, "base"), ""), start+strings.Join(pieces.Draw(t, "head"), ""))
		if len(kinds) == 0 {
			t.Fatal("no kind")
		}
		for _, k := range kinds {
			if shown := k.Example.Abridged(); len(shown) != len(k.Example.Rows) {
				t.Fatalf("%d rows are abridged to %d", len(k.Example.Rows), len(shown))
			}
		}
	})
}
