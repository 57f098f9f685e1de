package main

import (
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
)

const sample = `declare void @use(i32)
define i32 @f(i32 %x, i32 %y, ptr %p) {
  %less = icmp slt i32 %x, %y
  br i1 %less, label %then, label %done
then:
  %gap = sub i32 %y, %x
  store i32 %gap, ptr %p
  call void @use(i32 4)
  br label %done
done:
  %least = select i1 %less, i32 %x, i32 %y
  ret i32 %least
}
`

// A mutant that the verifier refuses would fail the gate without the checker, and one that is the same could not.
func TestEveryMutationGivesOtherValidIR(t *testing.T) {
	m, err := llvm.Parse("sample.ll", []byte(sample), 1)
	if err != nil {
		t.Fatal(err)
	}
	right := llvm.FuncString(m.Funcs()[0])
	seen := map[string]bool{}
	for round := range 200 {
		made, found := mutate(m, randomFor("sample.ll", round))
		if !found {
			t.Fatalf("round %d has no mutant", round)
		}
		seen[made.mutation] = true
		if err := ir.Verify(made.Func); err != nil || llvm.FuncString(made.Func) == right {
			t.Fatalf("%s: %v\n%s", made.mutation, err, llvm.FuncString(made.Func))
		}
	}
	if len(seen) != len(mutations) || llvm.FuncString(m.Funcs()[0]) != right {
		t.Errorf("only %v were made, or the module was changed", seen)
	}
}
