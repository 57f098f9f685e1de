package interp_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
)

var (
	codeLine   = regexp.MustCompile(`(?m)^@(\S+) = code "(.*)"(.*)$`)
	objectName = regexp.MustCompile(`&([\w.]+)`)
)

// expand spells out two shorthands: `@name = code "bytecode", constants...`, and &name for the object in @name.
func expand(text string) string {
	text = codeLine.ReplaceAllStringFunc(text, func(line string) string {
		parts := codeLine.FindStringSubmatch(line)
		return fmt.Sprintf("@%[1]s.text = private constant [%[2]d x i8] c\"%[3]s\\00\"\n@%[1]s = private constant [%[4]d x ptr] [ptr @runtime$Code, ptr @%[1]s.text%[5]s]",
			parts[1], len(parts[2])+1, parts[2], 2+strings.Count(parts[3], ","), parts[3])
	})
	return objectName.ReplaceAllString(text, "getelementptr (i8, ptr @$1, i64 8)")
}

// A managedCase is an original, and the replacements in its text that should keep or change its behaviour.
type managedCase struct {
	title, text string
	edits       []managedEdit
}

type managedEdit struct {
	verdict, title string
	replacements   []string // old and new, in turn
}

// managedCases reads paragraphs of a title, a module with @f, and edits. An edit is a
// line with its verdict and title, then lines `- old` and `+ new`.
func managedCases(t *testing.T) (cases []managedCase) {
	t.Helper()
	paths, err := filepath.Glob("testdata/managed/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(read(t, path))), "\n\n") {
			var c managedCase
			for line := range strings.Lines(paragraph) {
				switch word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); word {
				case "#":
					c.title = rest
				case "same", "differs", "inconclusive":
					c.edits = append(c.edits, managedEdit{verdict: word, title: rest})
				case "-", "+":
					last := &c.edits[len(c.edits)-1]
					last.replacements = append(last.replacements, strings.ReplaceAll(rest, " ; ", "\n"))
				default:
					c.text += strings.TrimSuffix(line, "\n") + "\n"
				}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// managedFuncs returns @f of a module's text, and @f of that text after some replacements, in one module.
func managedFuncs(t *testing.T, text string, replacements ...string) (before, after *ir.Func) {
	t.Helper()
	edited := strings.Replace(text[strings.LastIndex(text, "define "):], "@f(", "@edited(", 1)
	for i := 0; i < len(replacements); i += 2 {
		if !strings.Contains(edited, replacements[i]) {
			t.Fatalf("there is no %q", replacements[i])
		}
		edited = strings.ReplaceAll(edited, replacements[i], replacements[i+1])
	}
	m := parse(t, "case", []byte(expand(string(read(t, "testdata/managed/prelude.ll"))+text+edited)))
	return m.GlobalInfo(m.LookupGlobal("f")).Body, m.GlobalInfo(m.LookupGlobal("edited")).Body
}

// TestManaged plants bugs in managed operations. Lowering either side must not change a verdict.
func TestManaged(t *testing.T) {
	for _, c := range managedCases(t) {
		t.Run(c.title, func(t *testing.T) {
			var checker interp.Checker
			for _, edit := range append(c.edits, managedEdit{verdict: "same", title: "unchanged"}) {
				before, after := managedFuncs(t, c.text, edit.replacements...)
				r := checker.Check(before, after)
				if t.Logf("%s: %+v", edit.title, r); r.Verdict.String() != edit.verdict || r.Verdict == interp.Same && r.BlocksReached != r.Blocks {
					t.Errorf("%s: want %s, with every block reached", edit.title, edit.verdict)
				}
				if edit.verdict != "same" {
					continue
				}
				lowered := optimised(t, []*ir.Func{after}, "lower-runtime")[0]
				for _, original := range []*ir.Func{before, lowered} {
					if r := checker.Check(original, lowered); r.Verdict != interp.Same {
						t.Errorf("%s, lowered: got %+v\n%s", edit.title, r, llvm.FuncString(lowered))
					}
				}
			}
		})
	}
}

const guardedAdd = `@c = code "r0 = add r0 k0; return r0", ptr &one
define ptr @f(ptr %x) {
  %g = call ptr @rt.guard.type(ptr %x, ptr @runtime$Float, i32 1) [ "deopt"(ptr &c, i32 0, i32 1, ptr %x) ]
  %n = call double @rt.unbox.f64(ptr %g)
  %sum = fadd double %n, 1.0
  %b = call ptr @rt.box.f64(ptr @runtime$Float, double %sum)
  ret ptr %b
}
`

func TestGuardsPassAndFail(t *testing.T) {
	r := new(interp.Checker).Check(managedFuncs(t, guardedAdd))
	if r.Verdict != interp.Same || r.Deoptimised == 0 || r.Deoptimised == r.Inputs {
		t.Errorf("got %+v", r)
	}
}

func TestDynamicDifferenceIsDescribed(t *testing.T) {
	r := new(interp.Checker).Check(managedFuncs(t, guardedAdd, "%n, 1.0", "%n, 2.0"))
	reason := regexp.MustCompile(`^at event 1, the original returns the Float \d, but the optimised function returns the Float \d$`)
	input := regexp.MustCompile(`^arguments \(object1\); the class of object1 is @runtime\$Float, double at object1 is \d$`)
	if !reason.MatchString(r.Reason) || !input.MatchString(r.Input) {
		t.Errorf("got %+v", r)
	}
}

func TestUncheckedSkipsFailingInputs(t *testing.T) {
	const check, marker = "call void @rt.check.bounds(i64 %i, i64 %n)", "call void @rt.unchecked()"
	const text = "define i64 @f(i64 %i, i64 %n) {\n" + check + "\nret i64 %i\n}\n"
	for _, c := range []struct {
		want         interp.Verdict
		replacements []string
	}{
		{interp.Same, []string{check, marker}},
		{interp.Differs, []string{check, ""}},
		{interp.Differs, []string{check, marker, "ret i64 %i", "ret i64 %n"}},
	} {
		if r := new(interp.Checker).Check(managedFuncs(t, text, c.replacements...)); r.Verdict != c.want {
			t.Errorf("%q: got %+v", c.replacements, r)
		}
	}
}

// A sum is exact in a float up to 2^53. From 32 bits, 22 doublings get there, and one more add rounds.
func TestCompoundedAdds(t *testing.T) {
	for doublings, want := range map[int]interp.Verdict{21: interp.Same, 22: interp.Differs} {
		var body strings.Builder
		for i := range doublings + 1 {
			other := fmt.Sprint("%n", i)
			if i == doublings {
				other = "-1"
			}
			fmt.Fprintf(&body, `%%n%d = call i32 @rt.int32.add(i32 %%n%d, i32 %s, i32 3) [ "deopt"(ptr &c, i32 %[2]d, i32 1, i32 %%n%[2]d) ]`+"\n", i+1, i, other)
		}
		text := fmt.Sprintf(`@c = code "%sr0 = subtract r0 k0; r0 = or r0 k1; return r0", ptr &one, ptr &zero
define ptr @f(i32 %%n0) {
%s%%t = call i32 @rt.truncate.i32(i32 %%n%d)
%%d = sitofp i32 %%t to double
%%b = call ptr @rt.box.f64(ptr @runtime$Float, double %%d)
ret ptr %%b
}
`, strings.Repeat("r0 = add r0 r0; ", doublings), &body, doublings+1)
		if r := new(interp.Checker).Check(managedFuncs(t, text, "i32 3) [", "i32 0) [")); r.Verdict != want {
			t.Errorf("%d doublings: got %+v", doublings, r)
		}
	}
}
