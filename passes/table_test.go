package passes_test

import (
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/passtest"
)

func TestEveryRewriteFiresInAFileTest(t *testing.T) {
	var paths []string
	for _, pattern := range []string{"*/testdata/*.ll", "*/*/testdata/*.ll", "*/*/*/testdata/*.ll"} {
		found, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, found...)
	}
	for _, name := range passtest.Untested(t, passes.Builtin(), paths) {
		t.Errorf("%s fires in no testdata/*.ll", name)
	}
}

func TestBuiltinsMeetTheRulesForOthers(t *testing.T) {
	r, err := new(passes.Registry).With(passes.Builtin().Passes()...)
	for _, preset := range passes.Builtin().Presets() {
		if err == nil {
			r, err = r.WithPreset(preset)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}
