package passes_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/optbench/optbench/passes"
)

// A text is refused, briefly and at a column that it has, or its canonical form means the same.
func FuzzPipeline(f *testing.F) {
	r := passes.Builtin()
	for _, text := range []string{
		"", "O0", "O1,O2", " dce ,\r\n\tgvn ", "mem2reg,fixpoint(combine,fixpoint(cleanup,O0))",
		"switch-lower<min-table=4>", "switch-lower<min-table=+07;min-table=true>", "fixpoint(fixpoint(O2))", "dcé,\x1b[2J",
		strings.Repeat("\xcd", 3000), "switch-lower<" + strings.Repeat("x", 3000), "switch-lower<min-table=" + strings.Repeat("9", 3000),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := r.Parse(text)
		if err != nil {
			syntax, ok := errors.AsType[*passes.SyntaxError](err)
			if !ok || syntax.Column < 1 || syntax.Column > utf8.RuneCountInString(text)+1 {
				t.Fatalf("the error names no place in the text: %v", err)
			}
			if message := err.Error(); strings.ContainsFunc(message, unicode.IsControl) || len(message) > 2500 {
				t.Fatalf("the message is unfit for a terminal: %q", message)
			}
			return
		}
		again := parse(t, r, p.String())
		sameStep := func(a, b passes.Step) bool { return a.Index == b.Index && a.Pass == b.Pass && a.Text == b.Text }
		if again.String() != p.String() || !slices.EqualFunc(p.Steps(), again.Steps(), sameStep) {
			t.Fatalf("%s is read again as %s", p, again)
		}
	})
}
