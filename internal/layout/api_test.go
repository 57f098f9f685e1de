package layout_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/optbench/optbench/internal/testenv"
)

const apiFile = "testdata/api.txt"

var update = flag.Bool("update", false, "add what is newly exported to "+apiFile)

// promised gives the packages that the docs show to users, each with a pattern for the
// names that they show. All else that is exported is the program's own, and changes freely.
var promised = map[string]string{
	"cli":              `.`,
	"ir":               `.`,
	"ir/analysis":      `.`,
	"ir/llvm":          `.`,
	"ir/interp":        `^(Checker|Result|Verdict|Same|Differs|Inconclusive)$`,
	"passes":           `^(Builtin|Registry|Preset|Pipeline|Step)$`,
	"passes/construct": `.`,
	"passes/edit":      `.`,
	"passes/fold":      `.`,
	"passes/match":     `.`,
	"passes/pass":      `.`,
	"passes/passtest":  `.`,
	"workloads":        `^(Resolve|Spec|Generate|Options|Corpus|Module|Export|ReadFile)$`,
}

// The file only grows, so that an export is a decision and its loss is a failure.
func TestExportedAPI(t *testing.T) {
	data, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	listed, exported := strings.Split(strings.TrimSpace(string(data)), "\n"), exportedAPI(t)
	for _, line := range listed {
		if _, kept := slices.BinarySearch(exported, line); !kept && line != "" {
			t.Errorf("programs may rely on this, and it is gone or has changed: %s", line)
		}
	}
	added := slices.DeleteFunc(slices.Clone(exported), func(line string) bool { return slices.Contains(listed, line) })
	switch {
	case len(added) == 0 || t.Failed():
	case *update:
		if err := os.WriteFile(apiFile, []byte(strings.Join(exported, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	default:
		t.Errorf("these would have to work in every later release; if that is meant, run this test with -update:\n%s", strings.Join(added, "\n"))
	}
}

// exportedAPI returns a sorted line for each thing that is promised.
func exportedAPI(t *testing.T) (lines []string) {
	all, err := packages.Load(&packages.Config{Context: t.Context(), Dir: testenv.Root(), Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil || packages.PrintErrors(all) > 0 {
		t.Fatalf("the packages do not load: %v", err)
	}
	for _, p := range all {
		path := strings.TrimPrefix(p.PkgPath, module)
		if promised[path] == "" {
			continue
		}
		shown := regexp.MustCompile(promised[path])
		for _, name := range p.Types.Scope().Names() {
			if !shown.MatchString(name) {
				continue
			}
			for _, line := range describe(p.Types.Scope().Lookup(name)) {
				lines = append(lines, path+": "+line)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(object types.Object) (lines []string) {
	if !object.Exported() {
		return nil
	}
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return []string{object.Name() + " " + spell(object.Type())}
	}
	members := slices.Collect(types.NewMethodSet(types.NewPointer(named)).Methods())
	for _, method := range members {
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", object.Name(), method.Obj().Name(), spell(method.Type())))
		}
	}
	fields, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return append(lines, "type "+object.Name()+" "+spell(named.Underlying()))
	}
	for field := range fields.Fields() {
		if field.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", object.Name(), field.Name(), spell(field.Type())))
		}
	}
	return append(lines, "type "+object.Name()+" struct")
}

// spell leaves out the names of parameters, which may change.
func spell(t types.Type) string {
	if sig, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(sig.Params()), unnamed(sig.Results()), sig.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var vars []*types.Var
	for v := range tuple.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
	}
	return types.NewTuple(vars...)
}
