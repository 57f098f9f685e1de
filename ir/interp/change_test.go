package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
)

func checkChange(t *testing.T, before, earlier, after string, withOutput bool) interp.Finding {
	t.Helper()
	output := oneLiner(t, "", earlier)
	change := interp.Change{Listing: new(llvm.Lister).Append(nil, output), Effort: 4}
	if withOutput {
		change.Output = output
	}
	checker := interp.Checker{FollowCalls: true}
	return interp.CheckChange(&checker, oneLiner(t, "", before), oneLiner(t, "", after), change)
}

func TestAChangeThatNeverRunsHasNoVerdict(t *testing.T) {
	// No square ends in these two bits.
	const text = `define i32 @f(i32 %%x) { %%s = mul i32 %%x, %%x ; %%l = and i32 %%s, 3 ; %%c = icmp eq i32 %%l, 2 ; br i1 %%c, label %%t, label %%e ; ` +
		`t: ; ret i32 %d ; e: ; %%r = %s ; ret i32 %%r }`
	before := fmt.Sprintf(text, 1, "mul i32 %x, 2")
	if r := checkChange(t, before, before, fmt.Sprintf(text, 2, "mul i32 %x, 2"), false); r.Verdict != interp.Inconclusive || !strings.Contains(r.Reason, "changed") {
		t.Errorf("the dead block: got %+v", r)
	}
	if r := checkChange(t, before, before, fmt.Sprintf(text, 1, "shl i32 %x, 1"), false); r.Verdict != interp.Same {
		t.Errorf("the live block: got %+v", r)
	}
}

// The caller passes only small numbers, so that by itself the function may be fitted to those.
func TestTheEarlierOutputSettlesAnExcuse(t *testing.T) {
	const text = `define void @top(i32 %%x) { %%y = and i32 %%x, 15 ; %%r = call i32 @f(i32 %s) ; call void @number(i32 %%r) ; ret void } ` +
		`define internal i32 @f(i32 %%x) { %%y = %s ; ret i32 %%y }`
	divides, shifts := fmt.Sprintf(text, "%y", "sdiv i32 %x, 2"), fmt.Sprintf(text, "%y", "ashr i32 %x, 1")
	if r := checkChange(t, divides, divides, shifts, false); r.Verdict == interp.Differs || r.Excuse != "callers" {
		t.Errorf("without it: got %+v", r)
	}
	if r := checkChange(t, divides, divides, shifts, true); r.Verdict != interp.Differs {
		t.Errorf("with one that agrees: got %+v", r)
	}
	if r := checkChange(t, divides, fmt.Sprintf(text, "%y", "lshr i32 %x, 1"), shifts, true); r.Verdict == interp.Differs {
		t.Errorf("with one that is fitted too: got %+v", r)
	}
	if r := checkChange(t, divides, fmt.Sprintf(text, "3", "sdiv i32 %x, 2"), shifts, true); r.Verdict == interp.Differs {
		t.Errorf("with one whose callers differ: got %+v", r)
	}
}
