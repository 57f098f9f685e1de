package provenance

import (
	"cmp"
	"debug/buildinfo"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/runner/engine"
)

// A buildStamp is what a program that Go built says of its source.
type buildStamp struct {
	revision string // "" unless it was built from a clean tree
	flagged  bool   // with tags, or variables set by the linker
	borrows  bool   // it holds a module from a folder, of which the stamp says nothing
}

func stampOfBuild(path string) buildStamp {
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return buildStamp{}
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	fromFolder := func(m *debug.Module) bool { return cmp.Or(m.Replace, m).Version == "(devel)" }
	flagged := settings["-tags"] != "" || strings.Contains(settings["-ldflags"], "-X")
	stamp := buildStamp{flagged: flagged, borrows: slices.ContainsFunc(info.Deps, fromFolder)}
	if settings["vcs.modified"] == "false" {
		stamp.revision = settings["vcs.revision"]
	}
	return stamp
}

// isOfCommit reports whether a program says that it was built from the checkout's commit, and nothing else.
func (w *Watch) isOfCommit(path string) bool {
	return w.Commit.SHA != "" && w.Repo.StampedByGo() && stampOfBuild(path) == buildStamp{revision: w.Commit.SHA}
}

// ownProgram describes a build of optbench.
func ownProgram(name, path string) conditions.File {
	_, digest := digestPath(path)
	return conditions.File{Name: name, Role: conditions.Program, Origin: conditions.Outside, Digest: digest, Version: stampOfBuild(path).revision}
}

// addOwnPrograms records those that the engines run. Go's stamp overlooks
// the files that git ignores, so it vouches for a worker only in a tidy checkout.
func (w *Watch) addOwnPrograms(self, worker string, tidy bool) {
	for _, name := range []string{conditions.OwnWorker, conditions.Inspector} {
		if !slices.ContainsFunc(w.options.Commands, func(c engine.Command) bool { return c.Own == name }) {
			continue
		}
		f := w.record.Tracker
		if name == conditions.OwnWorker && worker != self {
			f = ownProgram(name, worker)
		}
		if name == conditions.OwnWorker && tidy && w.isOfCommit(worker) {
			f.Origin = conditions.Checkout
		}
		f.Name = name
		w.record.Files = append(w.record.Files, f)
	}
}
