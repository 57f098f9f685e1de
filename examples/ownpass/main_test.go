package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/passtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ownpass": main}) }

func TestExample(t *testing.T) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("EXAMPLE", here)
		return nil
	}})
}

func TestFiles(t *testing.T) {
	registry, err := passes.Builtin().With(ownPasses...)
	if err != nil {
		t.Fatal(err)
	}
	passtest.RunWith(t, registry)
}

// The manual's passes are these, so they compile and are tested.
func TestTheManualShowsThisCode(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	code := read("main.go") + read("hoist.go") + read("unwritten.go") + read("main_test.go")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("../../docs/writing-passes.md"), -1)
	for _, block := range blocks {
		if !strings.Contains(code, block[1]) {
			t.Errorf("docs/writing-passes.md shows code that is not here:\n%s", block[1])
		}
	}
	if len(blocks) == 0 {
		t.Error("docs/writing-passes.md shows no code")
	}
}
