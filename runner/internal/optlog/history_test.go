package optlog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/store"
)

func function(name string, instructions ...string) string {
	return "define void @" + name + "(i32 %0) #1 {\n  " + strings.Join(instructions, "\n  ") + "\n}\n"
}

func all(string) bool { return true }

// Each version of LLVM has its own name for a loop. That of 15 to 18 may be a function's too.
func TestLoopsInEveryVersion(t *testing.T) {
	for _, loop := range []string{"Loop at depth 1 containing: %g<header><latch><exiting>", "g", "loop %g in function f"} {
		log := "*** IR Dump At Start ***\n" + function("f", "fence", "fence", "fence", "fence", "ret void") + function("g", "ret void") +
			"*** IR Dump After LCSSAPass on f omitted because no change ***\n" +
			"*** IR Pass PassManager<llvm::Function> on f ignored ***\n" +
			"*** IR Dump Before First on " + loop + " ***\n\n; Loop:\ng:\n  fence\n  fence\n" +
			"*** IR Dump After First on " + loop + " ***\n\n; Loop:\ng:\n  fence\n" +
			"*** IR Pass Deleter invalidated ***\n" +
			"*** IR Pass PassManager<llvm::Loop, llvm::LPMUpdater &> invalidated ***\n" +
			"*** IR Pass FunctionToLoopPassAdaptor on f ignored ***\n"
		output := Bodies(function("f", "ret void")+function("g", "ret void"), all, false)
		histories, err := Follow(strings.NewReader(log), all, output, false)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, run := range slices.Concat(histories["f"].Runs, histories["g"].Runs) {
			got = append(got, fmt.Sprint(run.Pass, " ", run.Instructions))
		}
		if want := []string{"LCSSAPass 5", "First 4", "Deleter 1"}; !slices.Equal(got, want) {
			t.Errorf("with a loop named %q: got %q, want %q", loop, got, want)
		}
	}
}

func TestABodyLeavesOutWhatIsIncidental(t *testing.T) {
	one := function("f", "%2 = add i32 %0, 1, !dbg !7", "call void @llvm.lifetime.start.p0(ptr null)", "call void @g(i32 %2) #3", "ret void")
	other := "define void @f(i32 noundef %x) {\nentry:\n  %y = add i32 %x, 1\n    #dbg_value(i32 %y, !1)\n" +
		"  call void @llvm.lifetime.start.p0(ptr null)\n  call void @g(i32 %y), !prof !2\n  ret void\n}\n"
	a, b := Bodies(one, all, true)["f"], Bodies(other, all, true)["f"]
	if a.Hash != b.Hash || a.Instructions != 3 || b.Instructions != 3 {
		t.Errorf("%d instructions in\n%sand %d in\n%s", a.Instructions, a.Listing, b.Instructions, b.Listing)
	}
	if swapped := Bodies(strings.Replace(other, "@g(i32 %y)", "@g(i32 %x)", 1), all, false)["f"]; swapped.Hash == a.Hash {
		t.Error("another operand gives the same hash")
	}
}

func TestStatistics(t *testing.T) {
	const report = "{\n\t\"gvn.NumGVNLoad\": 3,\n\t\"gvn.NumGVNLoad\": 1,\n\t\"time.pass.GVN.mem\": 64,\n\t\"loop-unroll.NumUnrolled\": 2\n}\n"
	want := []store.Event{
		{Kind: store.Statistic, Pass: "gvn", Name: "NumGVNLoad", Count: 4}, {Kind: store.Statistic, Pass: "loop-unroll", Name: "NumUnrolled", Count: 2},
	}
	if got := Statistics(report); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
