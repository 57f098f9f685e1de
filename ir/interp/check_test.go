package interp_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/passes"
)

// oneLiner returns @f of a module that is written on one line, with " ; " between instructions.
func oneLiner(t *testing.T, layout, text string) *ir.Func {
	t.Helper()
	text = strings.NewReplacer(" ; ", "\n", ") { ", ") {\n", "nounwind { ", "nounwind {\n", "@personality { ", "@personality {\n", " } define", "\n}\ndefine",
		" declare ", "\ndeclare ", ") define", ")\ndefine", "willreturn define", "willreturn\ndefine").Replace(text)
	prelude := strings.Replace(string(read(t, "testdata/prelude.ll")), `"e-`, `"e-`+layout, 1)
	m := parse(t, "case", []byte(prelude+strings.TrimSuffix(text, "}")+"\n}\n"))
	return m.GlobalInfo(m.LookupGlobal("f")).Body
}

// pairCases returns paragraphs of a title, an original, and rewrites that each begin with their verdict.
func pairCases(t *testing.T) (cases [][]string) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(read(t, path))), "\n\n") {
			cases = append(cases, strings.Split(paragraph, "\n"))
		}
	}
	return cases
}

func TestPairs(t *testing.T) {
	for _, lines := range pairCases(t) {
		t.Run(strings.TrimPrefix(lines[0], "# "), func(t *testing.T) {
			checker := interp.Checker{FollowCalls: true}
			before := oneLiner(t, "", lines[1])
			for _, copied := range []*ir.Func{before.Clone(), oneLiner(t, "", lines[1])} {
				if r := checker.Check(before, copied); r.Verdict == interp.Differs {
					t.Errorf("it differs from itself: %+v", r)
				}
			}
			for _, line := range lines[2:] {
				want, text, _ := strings.Cut(line, " ")
				if r := checker.Check(before, oneLiner(t, "", text)); r.Verdict.String() != want {
					t.Errorf("%s\ngot %+v", line, r)
				}
			}
		})
	}
}

func TestDifferenceIsDescribed(t *testing.T) {
	const text = `define void @f(ptr %%p, i32 %%x) { %%c = icmp eq i32 %%x, 1234 ; br i1 %%c, label %%t, label %%e ; t: ; store i64 %d, ptr %%p ; ` +
		`call void @number(i32 %%x) ; ret void ; e: ; ret void }`
	r := new(interp.Checker).Check(oneLiner(t, "", fmt.Sprintf(text, 1)), oneLiner(t, "", fmt.Sprintf(text, 2)))
	const want = "at event 1, when the original calls @number(1234), the word at object1 holds 0x1, but in the optimised function it holds 0x2"
	if r.Reason != want || r.Input != "arguments (object1, 1234)" {
		t.Errorf("got %+v", r)
	}
}

func TestWhatIsNotSupportedIsNamed(t *testing.T) {
	f := oneLiner(t, "", `define void @f(ptr %p, <4 x i1> %v) { store <4 x i1> %v, ptr %p ; ret void }`)
	if r := new(interp.Checker).Check(f, f); !strings.Contains(r.Reason, "store <4 x i1>") {
		t.Errorf("got %+v", r)
	}
}

func TestCounts(t *testing.T) {
	before := oneLiner(t, "", `define i32 @f(i32 %x) { %s = alloca i32 ; call void @llvm.lifetime.start.p0(ptr %s) ; store i32 %x, ptr %s ; br label %b ; `+
		`b: ; %p = phi ptr [%s, %0] ; %y = load i32, ptr %p ; ret i32 %y ; dead: ; ret i32 0 }`)
	r := new(interp.Checker).Check(before, oneLiner(t, "", `define i32 @f(i32 %x) { ret i32 %x }`))
	if n := r.ExecutedAfter; n == 0 || n > int64(r.Inputs) || r.ExecutedBefore != 6*n || r.BlocksReached != 2 || r.Blocks != 3 {
		t.Errorf("got %+v", r)
	}
}

func TestTargets(t *testing.T) {
	const before, after = `define i32 @f(ptr %p) { %q = load ptr, ptr %p ; %x = load i32, ptr %q ; ret i32 %x }`, `define i32 @f(ptr %p) { ret i32 0 }`
	for layout, want := range map[string]interp.Verdict{"p:32:32-": interp.Differs, "p:16:16-": interp.Inconclusive, "E-": interp.Inconclusive} {
		if r := new(interp.Checker).Check(oneLiner(t, layout, before), oneLiner(t, layout, after)); r.Verdict != want {
			t.Errorf("%s: got %+v", layout, r)
		}
	}
}

func TestInliningIsInconclusiveWithoutBodies(t *testing.T) {
	const callee = `define i32 @one() { ret i32 1 } `
	r := new(interp.Checker).Check(oneLiner(t, "", callee+`define i32 @f() { %x = call i32 @one() ; ret i32 %x }`), oneLiner(t, "", callee+`define i32 @f() { ret i32 1 }`))
	if r.Verdict != interp.Inconclusive || !strings.Contains(r.Reason, "@one") {
		t.Errorf("got %+v", r)
	}
}

func TestEditedOriginalIsRunAgain(t *testing.T) {
	var checker interp.Checker
	before := oneLiner(t, "", `define i32 @f() { ret i32 1 }`)
	after := before.Clone()
	first := checker.Check(before, after)
	before.SetArg(before.Last(before.Entry()), 0, before.Int(ir.I32, 2))
	if second := checker.Check(before, after); first.Verdict != interp.Same || second.Verdict != interp.Differs {
		t.Errorf("got %v, then %v", first.Verdict, second.Verdict)
	}
}

// Results are cached by hash, so they must not depend on what a checker did
// before, on how values are numbered, or on the rest of the module.
func TestResultFollowsFromTheFunctions(t *testing.T) {
	path := testenv.ReferenceFile(t, "stb_truetype.ll")
	src := read(t, path)
	plain, shifted := parse(t, path, src), parse(t, path, append([]byte("@first = global [3 x i7] zeroinitializer\n"), src...))
	driver := passes.NewDriver(passes.Builtin())
	optimise := func(f *ir.Func, text string) *ir.Func {
		f = f.Clone()
		if err := driver.Run(pipeline(t, passes.Builtin(), text), f); err != nil {
			t.Fatal(err)
		}
		return f
	}
	var used interp.Checker
	for i, f := range plain.Funcs() {
		used.Check(f, optimise(f, "O1"))
		got, twin := used.Check(f, optimise(f, "O2")), shifted.Funcs()[i]
		if want := new(interp.Checker).Check(twin, optimise(twin, "O2")); got != want {
			t.Errorf("%s: got %+v, want %+v", f.Name(), got, want)
		}
	}
}

// BenchmarkCheck checks O1 and O2 of each function of the corpus.
func BenchmarkCheck(b *testing.B) {
	var versions [][3]*ir.Func
	for _, path := range corpus(b) {
		funcs := parse(b, path, read(b, path)).Funcs()
		o1, o2 := optimised(b, funcs, "O1"), optimised(b, funcs, "O2")
		for i, f := range funcs {
			versions = append(versions, [3]*ir.Func{f, o1[i], o2[i]})
		}
	}
	var checker interp.Checker
	for b.Loop() {
		for _, v := range versions {
			checker.Check(v[0], v[1])
			checker.Check(v[0], v[2])
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(versions)), "µs/function")
}
