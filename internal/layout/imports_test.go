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
	"ir":        {},
	"passes":    {"ir"},
	"workloads": {"ir"},
	"store":     {},
	"report":    {"store"},
	"configs":   {},
	"runner":    {"ir", "passes", "workloads", "store"},
	"gate":      {"runner", "report", "store", "workloads"},
	"cli":       {"ir", "passes", "workloads", "store", "report", "configs", "runner", "gate"},
	"cmd":       {"cli"},
	"examples":  {"ir", "passes", "cli"},
	"scripts":   {"ir", "passes"},
	"internal":  {}, // which any part may use
}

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

// imports returns those of each package of the project, by its path from the root.
func imports(t *testing.T) map[string][]string {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = testenv.Root()
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), module+"cli ") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		all[strings.TrimPrefix(paths[0], module)] = paths[1:]
	}
	return all
}

func TestImportRule(t *testing.T) {
	for path, all := range imports(t) {
		from := partOf(t, path)
		for _, imported := range all {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			to := partOf(t, imported)
			if to != from && to != "internal" && !slices.Contains(mayImport[from], to) {
				t.Errorf("%s imports %s, but %s may not depend on %s", path, imported, from, to)
			}
			if from == "runner" && imported == module+"runner" {
				t.Errorf("%s points back up to the runner", path)
			}
		}
	}
}

func TestOnePackageStartsProcesses(t *testing.T) {
	// The others are for developing optbench, and no part of it.
	allowed := []string{"internal/process", "internal/testenv", "cli/internal/blamebench", "cli/internal/calibrate", "cli/internal/scale", "scripts/peer"}
	for path, all := range imports(t) {
		if slices.Contains(all, "os/exec") && !slices.Contains(allowed, path) {
			t.Errorf("%s starts processes without internal/process", path)
		}
	}
}

// TestOnlyTheTableKnowsTheEngines keeps "which kind is it?" from being asked anywhere else.
func TestOnlyTheTableKnowsTheEngines(t *testing.T) {
	const engines = "runner/engine/"
	for path, all := range imports(t) {
		for _, imported := range all {
			isEngine := strings.HasPrefix(imported, module+engines) && imported != module+engines+"kinds"
			if isEngine && !strings.HasPrefix(path, engines) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}
