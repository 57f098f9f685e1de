package passes_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/passes"
)

// exampleCallees are what the examples call, and do not declare.
const exampleCallees = "declare void @use(i64)\ndeclare void @prepare()\ndeclare void @keep(ptr)\n"

func TestExamplesInTheManual(t *testing.T) {
	page, err := os.ReadFile(testenv.Root("docs", "passes.md"))
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```diff\n ; passes: (.*?)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(examples) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, example := range examples {
		pipeline, diff := example[1], example[2]
		got, err := runModule(t, passes.Builtin(), []byte(sideOf(diff, '-')+exampleCallees), pipeline, 1)
		if err != nil {
			t.Fatal(err)
		}
		compact := strings.TrimLeft(strings.ReplaceAll(string(got), "\n\n", "\n"), "\n")
		if want := sideOf(diff, '+') + exampleCallees; compact != want {
			t.Errorf("-p %s gives\n%s\nand the page shows\n%s", pipeline, compact, want)
		}
	}
}

// sideOf returns the lines of a diff that have a mark, or none.
func sideOf(diff string, mark byte) string {
	var side strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] == ' ' || line[0] == mark {
			side.WriteString(line[1:])
		}
	}
	return side.String()
}
