// Package layout_test holds the import rule of docs/architecture.md.
package layout_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

const module = "github.com/optbench/optbench/"

// mayImport gives, for each part of the tree, the other parts that its code may import.
var mayImport = map[string][]string{
	"ir":                  {},
	"passes":              {"ir"},
	"workloads":           {"ir"},
	"store":               {},
	"report":              {"store"},
	"configs":             {},
	"runner":              {"ir", "passes", "workloads", "store"},
	"internal/gate":       {"runner", "report", "store"},
	"cli":                 {"ir", "passes", "workloads", "store", "report", "configs", "runner", "internal/gate"},
	"cmd":                 {"cli"},
	"examples":            {"ir", "passes", "cli"},
	"scripts":             {"ir", "passes"},
	"internal/atomicfile": {},
	"internal/claim":      {},
	"internal/git":        {},
	"internal/process":    {},
	"internal/textfile":   {},
	"internal/layout":     {},
	"internal/reuse":      {},
	"internal/suggest":    {},
	"internal/testenv":    {},
	"internal/visible":    {},
}

// leaves import nothing of ours, so any part may use them.
var leaves = []string{"internal/atomicfile", "internal/claim", "internal/process", "internal/textfile", "internal/reuse", "internal/suggest", "internal/testenv", "internal/visible"}

func partOf(t *testing.T, importPath string) string {
	path := strings.TrimPrefix(importPath, module)
	for part := range mayImport {
		if path == part || strings.HasPrefix(path, part+"/") {
			return part
		}
	}
	t.Fatalf("%s is in no part of the layout", path)
	return ""
}

func TestImportRule(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testenv.Root()
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"cli ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := partOf(t, paths[0])
		for _, imported := range paths[1:] {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			if to := partOf(t, imported); to != from && !slices.Contains(mayImport[from], to) && !slices.Contains(leaves, to) {
				t.Errorf("%s imports %s, but %s may not depend on %s", paths[0], imported, from, to)
			}
		}
	}
}
