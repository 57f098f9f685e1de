package irdiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// chain lists a function in which each operation uses the one before.
func chain(operations []string) string {
	text := "define i32 @(i32 %0) {\n1:\n  %2 = freeze i32 %0\n"
	for i, operation := range operations {
		text += fmt.Sprintf("  %%%d = %s, %%%d\n", i+3, operation, i+2)
	}
	return text + fmt.Sprintf("  ret i32 %%%d\n}\n", len(operations)+2)
}

func differences(base, head string) (found []Row) {
	return slices.DeleteFunc(Compare(base, head), func(r Row) bool { return r.Kind == Equal })
}

func TestANewInstructionRenumbersNothing(t *testing.T) {
	got := differences(chain([]string{"add i32 1", "mul i32 2", "xor i32 3"}), chain([]string{"sub i32 9", "add i32 1", "mul i32 2", "xor i32 3"}))
	want := []Row{{Kind: Inserted, Head: "  %6 = sub i32 9, %2"}, {Kind: Changed, Base: "  %3 = add i32 1, %2", Head: "  %3 = add i32 1, %6"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnotherOperandIsADifferenceAndQuotedTextIsKept(t *testing.T) {
	base := "define void @(i32 %0, i32 %1) {\n2:\n  call void @\"%1\"(i32 %0)\n}\n"
	head := strings.Replace(base, "(i32 %0)", "(i32 %1)", 1)
	if got := differences(base, head); len(got) != 1 || got[0].Head != `  call void @"%1"(i32 %1)` {
		t.Errorf("got %+v", got)
	}
}

func TestManyScatteredEditsStayApart(t *testing.T) {
	var base, head []string
	for i := range 3000 {
		if base, head = append(base, fmt.Sprint("add i32 ", i)), append(head, fmt.Sprint("add i32 ", i)); i%10 == 0 {
			head = append(head, "mul i32 3")
		}
	}
	if got := len(differences(chain(base), chain(head))); got != 600 {
		t.Errorf("%d rows differ, want 300 new ones and their users", got)
	}
}

func TestRowsHoldBothSidesWhole(t *testing.T) {
	operations := rapid.SliceOf(rapid.SampledFrom([]string{"add i32 1", "add i32 2", "mul i32 2", "xor i32 3"}))
	rapid.Check(t, func(t *rapid.T) {
		base, head := chain(operations.Draw(t, "base")), chain(operations.Draw(t, "head"))
		rows := Compare(base, head)
		left, right := Sides(rows)
		if left != base || len(differences(head, right)) > 0 {
			t.Fatalf("the sides are\n%s\n%s", left, right)
		}
		lines := 0
		for _, r := range Fold(rows, 1) {
			lines += max(1, r.Skipped)
		}
		if (base == head) != (lines == 0) || lines != 0 && lines != len(rows) {
			t.Fatalf("%d rows fold to %d", len(rows), lines)
		}
	})
}

func TestAMovedValueKeepsItsNumber(t *testing.T) {
	const (
		start = "define i32 @(i32 %0) {\n1:\n"
		base  = start + "  %2 = add i32 %0, 1\n  call void @f()\n  call void @g()\n  %3 = mul i32 %2, %0\n  ret i32 %3\n}\n"
	)
	for name, head := range map[string]string{
		"alone":                  start + "  %2 = add i32 %0, 1\n  %3 = mul i32 %2, %0\n  call void @f()\n  call void @g()\n  ret i32 %3\n}\n",
		"as its operand changes": start + "  %2 = add i32 %0, 7\n  %3 = mul i32 %2, %0\n  call void @f()\n  call void @g()\n  ret i32 %3\n}\n",
	} {
		const mul = "  %3 = mul i32 %2, %0"
		got := differences(base, head)
		want := []Row{{Kind: Inserted, Base: mul, Head: mul, Moved: true}, {Kind: Deleted, Base: mul, Moved: true}}
		if len(got) < 2 || !slices.Equal(got[len(got)-2:], want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
