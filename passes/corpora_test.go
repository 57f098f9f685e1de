package passes_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/workloads"
)

var wholeCorpora = flag.Bool("whole", false, "take all of Go's library, and interpret every function rather than a sample")

// Unless the corpora are taken whole, one function in so many is interpreted.
const sampleStride = 16

func TestReferenceCorpus(t *testing.T) { checkFiles(t, testenv.ReferenceCorpus(t)) }

func TestPublicCorpus(t *testing.T) { checkFiles(t, testenv.PublicCorpus(t)) }

func TestGoCorpus(t *testing.T) {
	spec, options := workloads.Spec{Name: "go", Go: []string{"std"}}, workloads.Options{}
	if !*wholeCorpora {
		spec.Go, options.CacheDir = []string{"strconv", "container/list"}, t.TempDir()
	}
	corpus, err := workloads.Resolve(t.Context(), spec, options)
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, module := range corpus.Modules {
		paths = append(paths, module.Path)
	}
	checkFiles(t, paths)
}

// checkFiles gives each module O3, and each function O2, managed, and a random pipeline that
// changes from one to the next. It verifies after every pass, and compares behaviour at the end.
func checkFiles(t *testing.T, paths []string) {
	c := checker{driver: passes.NewDriver(passes.Builtin())}
	c.driver.Verify, c.driver.OptNone = true, true
	o2, managed := parse(t, passes.Builtin(), "O2"), parse(t, passes.Builtin(), "managed")
	random := make([]*passes.Pipeline, 101)
	for i := range random {
		random[i] = parse(t, passes.Builtin(), randomPipeline(*firstSeed+i))
	}
	functions, stride := 0, sampleStride
	if *wholeCorpora {
		stride = 1
	}
	for _, path := range paths {
		src, err := workloads.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if fault := checkModule(t, src, "O3", stride, &c.verdicts); fault != "" {
			t.Errorf("%s, -p O3: %s", filepath.Base(path), fault)
		}
		for _, f := range parseModule(t, src).Funcs() {
			functions++
			for _, p := range []*passes.Pipeline{o2, managed, random[functions%len(random)]} {
				if fault := c.check(f, p, functions%stride == 0); fault != "" {
					t.Errorf("%s @%s, -p '%s': %s", filepath.Base(path), f.Name(), p, fault)
				}
			}
		}
	}
	t.Logf("%d functions; the interpreter found %d outputs the same and %d inconclusive", functions, c.verdicts[interp.Same], c.verdicts[interp.Inconclusive])
	if c.verdicts[interp.Same] == 0 {
		t.Error("nothing was compared")
	}
}

type checker struct {
	driver   *passes.Driver
	interp   interp.Checker
	after    ir.Func
	verdicts [interp.Differs + 1]int
}

// check returns what is wrong with the pipeline's output for f, or "".
func (c *checker) check(f *ir.Func, p *passes.Pipeline, interpret bool) string {
	c.after.CopyFrom(f)
	if err := c.driver.Run(p, &c.after); err != nil {
		return err.Error()
	}
	if !interpret {
		return ""
	}
	result := c.interp.Check(f, &c.after)
	if c.verdicts[result.Verdict]++; result.Verdict == interp.Differs {
		return result.Reason + ", on " + result.Input
	}
	return ""
}
