package passtest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

type testFile struct {
	path             string
	original, module *ir.Module
	pipeline         *passes.Pipeline
	passes           []pass.Info
	driver           *passes.Driver
	expectations     []expectation // one for each function, in order
}

// An expectation is what the comments before a function say.
type expectation struct {
	place             string
	unchanged, erased bool
	fires, never      []string
}

func load(t *testing.T, r *passes.Registry, path string) *testFile {
	t.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file := &testFile{path: path, passes: r.Passes(), driver: passes.NewDriver(r)}
	file.driver.Verify = true
	if file.module, err = llvm.Parse(path, src, 1); err != nil {
		t.Fatal(err)
	}
	file.original, _ = llvm.Parse(path, src, 1) // it has just been read
	var next expectation
	for i, line := range strings.Split(string(src), "\n") {
		next.place = fmt.Sprintf("%s:%d", path, i+1)
		if err := file.readLine(r, strings.TrimSpace(line), &next); err != nil {
			t.Fatalf("%s: %v", next.place, err)
		}
	}
	if len(file.expectations) == 0 || len(file.expectations) != len(file.module.Funcs()) {
		t.Fatalf("%s: a test needs functions, each with its define at the start of a line", path)
	}
	return file
}

func (file *testFile) readLine(r *passes.Registry, line string, next *expectation) (err error) {
	switch keyword, rest, _ := strings.Cut(line, ":"); {
	case keyword == "; passes" && file.pipeline != nil:
		return errors.New("a file has only one pipeline")
	case keyword == "; passes":
		file.pipeline, err = r.Parse(rest)
	case keyword == "; fires":
		next.fires, err = file.appendRewrites(next.fires, rest)
	case keyword == "; never":
		next.never, err = file.appendRewrites(next.never, rest)
	case keyword == "; unchanged":
		next.unchanged = true
	case keyword == "; erased":
		next.erased = true
	case !strings.HasPrefix(line, "define "):
	case file.pipeline == nil:
		return errors.New(`"; passes: ..." must come before the first function`)
	case !next.unchanged && !next.erased && next.fires == nil && next.never == nil:
		return errors.New(`a function needs "; fires: ...", "; never: ..." or "; unchanged" before it`)
	default:
		file.expectations, *next = append(file.expectations, *next), expectation{}
	}
	return err
}

func (file *testFile) appendRewrites(names []string, list string) ([]string, error) {
	var known []string
	for _, info := range file.passes {
		for _, rewrite := range info.Rewrites {
			known = append(known, rewrite, info.Name+"/"+rewrite)
		}
	}
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown rewrite %q%s", name, suggest.Hint(name, known))
		}
		names = append(names, name)
	}
	return names, nil
}

// check returns what is wrong with an outcome, or "".
func (want expectation) check(got outcome) string {
	fired := func(name string) bool {
		return slices.ContainsFunc(got.fired, func(full string) bool { return full == name || strings.HasSuffix(full, "/"+name) })
	}
	switch {
	case want.erased && !got.erased:
		return "the function must be erased"
	case got.erased && !want.erased:
		return "the function must stay"
	case want.unchanged && (got.changed || got.fired != nil):
		return "the function must not change"
	}
	for _, name := range want.fires {
		if !fired(name) {
			return name + " must fire"
		}
	}
	if i := slices.IndexFunc(want.never, fired); i >= 0 {
		return want.never[i] + " must not fire"
	}
	return ""
}

func stackOf(err error) string {
	if crash, ok := errors.AsType[*passes.PanicError](err); ok {
		return crash.Stack
	}
	return ""
}
