package store

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/conditions"
)

// A Run says what was measured, when, with what and where.
type Run struct {
	ID       int64     // set by the store
	UID      string    // set by the store; tells runs apart across databases
	Label    string    // may be empty, and need not be unique
	Started  time.Time // now, if it is zero when the run begins
	Finished time.Time // set by the store

	Commit    Commit  // zero outside a git repository
	Dirty     bool    // the working tree differed from the commit
	Config    string  // the text of the config
	Toolchain string  // such as "go1.26.0"
	Machine   Machine // the first, if there are Parts
	Worker    Worker
	Codegen   string // what made the code bytes, such as "amd64"; "none" or empty if nothing did
	Jobs      int

	ConfigTracked bool // git tracks the config, so a change to it is the work of a commit

	Workloads []Workload
	Pipelines []Pipeline
	Skipped   []Skipped

	Provenance conditions.Provenance

	Resumable bool // it is unfinished, and its results are added with [Writer.AddUnit]

	Shard  Shard  // zero for a whole run
	Parts  []Part // empty if Machine took every time
	Pruned bool   // it has totals, but no results of single functions
}

// A Skipped is an input that a run left out, because it could not be read.
type Skipped struct {
	Workload, Module string
	Cause            string
}

// A Shard is one of Count shares of a corpus. The zero Shard is all of it.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// A Part is what one machine did of a run that was merged from shards, or resumed elsewhere.
type Part struct {
	UID     string // of the shard, if it was one
	Shard   Shard
	Started time.Time
	Machine Machine
	Jobs    int
}

// parts is Parts, or else the run itself as its one part.
func (r *Run) parts() []Part {
	if len(r.Parts) > 0 {
		return r.Parts
	}
	return []Part{{Started: r.Started, Machine: r.Machine, Jobs: r.Jobs}}
}

// machineKinds spells the set of kinds of machine that took the run's times. Times
// belong in one trend only if it is the same. Host names do not count, since CI
// gives every job a new one.
func (r *Run) machineKinds() string {
	var kinds []string
	for _, p := range r.parts() {
		kind := fmt.Sprintf("%s/%s, %d × %s", p.Machine.OS, p.Machine.Arch, p.Machine.Cores, p.Machine.CPU)
		if p.Jobs != r.Jobs {
			kind += fmt.Sprintf(", %d jobs", p.Jobs)
		}
		kinds = append(kinds, kind)
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), "; ")
}

// processors spells the set of their models.
func (r *Run) processors() string {
	var models []string
	for _, p := range r.parts() {
		models = append(models, p.Machine.CPU)
	}
	slices.Sort(models)
	return strings.Join(slices.Compact(models), "; ")
}

// A Commit is a commit of the tracked repository.
type Commit struct {
	SHA     string
	Parents []string
	Subject string
	Time    time.Time // the committer's date

	// Corrected is Time, moved on if need be to follow that of every ancestor. It may be zero.
	Corrected time.Time
}

// A Machine is where times were taken.
type Machine struct {
	Host        string
	OS, Arch    string
	CPU         string // the model's name
	Cores       int
	MemoryBytes int64
}

// A Worker identifies the program that ran the built-in passes.
type Worker struct {
	Hash     uint64 // of the binary
	Revision string // the commit that it was built from, if it says
	Modified bool   // it was built from a dirty tree
}

// A Workload is a named corpus.
type Workload struct {
	Name      string
	Kind      string // "go", "files", "generate" or [Sources]
	Synthetic bool
	Digest    uint64 // changes whenever the corpus does
}

// Sources is the kind of a workload whose files are not read as IR.
const Sources = "sources"

// A Pipeline is a named way to optimise.
type Pipeline struct {
	Name       string
	Kind       string // of its engine; only a record, which nothing that reads results asks for
	Scope      Scope
	Definition string   // with presets expanded, or the command's words
	Steps      []string // the passes in the order written, one entry for each mention
	Foreign    bool     // its output is no IR, and so has its own instructions and sizes
	Omits      []string // the run's workloads that it does not run on
}

// A Scope is what an engine optimises as one.
type Scope string

// The scopes. Within a module, an optimiser may move code between functions,
// delete some and create others, and one failure costs them all.
const (
	FunctionScope Scope = "function"
	ModuleScope   Scope = "module"
)

// Idle reports whether the pipeline is known to do nothing.
func (p Pipeline) Idle() bool { return p.Scope != ModuleScope && len(p.Steps) == 0 }

// Workload returns the run's workload of that name, or a zero one.
func (r *Run) Workload(name string) Workload {
	if at := slices.IndexFunc(r.Workloads, func(w Workload) bool { return w.Name == name }); at >= 0 {
		return r.Workloads[at]
	}
	return Workload{}
}

// Pipeline returns the run's pipeline of that name, or a zero one.
func (r *Run) Pipeline(name string) Pipeline {
	if at := slices.IndexFunc(r.Pipelines, func(p Pipeline) bool { return p.Name == name }); at >= 0 {
		return r.Pipelines[at]
	}
	return Pipeline{}
}

// Has reports whether the run has a series.
func (r *Run) Has(workload, pipeline string) bool {
	p := r.Pipeline(pipeline)
	return r.Workload(workload).Name == workload && p.Name == pipeline && !slices.Contains(p.Omits, workload)
}

// Opaque reports whether a series lacks IR at either end. Then its functions have no inputs of their own, and nothing checks their behaviour.
func (r *Run) Opaque(workload, pipeline string) bool {
	return r.Workload(workload).Kind == Sources || r.Pipeline(pipeline).Foreign
}

// Links reports whether a series is linked into a program.
func (r *Run) Links(workload, pipeline string) bool {
	type entry struct {
		Name, Output string
		Program      *struct{}
	}
	var config struct{ Workloads, Pipelines []entry }
	_ = json.Unmarshal([]byte(r.Config), &config) // what cannot be read has no programs
	return slices.ContainsFunc(config.Workloads, func(w entry) bool { return w.Name == workload && w.Program != nil }) &&
		slices.ContainsFunc(config.Pipelines, func(p entry) bool { return p.Name == pipeline && p.Output != "table" })
}

// Conditions returns all that the run's results depend on.
func (r *Run) Conditions() *conditions.Record {
	c := &conditions.Record{
		Commit: r.Commit.SHA, Dirty: r.Dirty, Provenance: r.Provenance,
		Config: conditions.ParseConfig(r.Config), ConfigTracked: r.ConfigTracked,
		Corpus: map[string]uint64{}, Definitions: map[string]string{}, Foreign: map[string]bool{},
		Toolchain: r.Toolchain, WorkerRevision: r.Worker.Revision, Codegen: r.Codegen,
		Platform: r.Machine.OS + "/" + r.Machine.Arch, Machines: r.machineKinds(), Processors: r.processors(),
		Jobs: r.Jobs, Shards: r.Shard.Count,
	}
	for _, w := range r.Workloads {
		c.Corpus[w.Name] = w.Digest
	}
	for _, p := range r.Pipelines {
		c.Definitions[p.Name], c.Foreign[p.Name] = p.Definition, p.Foreign
	}
	return c
}

// Latest returns the position of the latest of some runs, which are by id, or -1 if there are none.
// A gate measures its change first and then its base, and it is the change that counts as later.
func Latest(runs []Run) int {
	latest := len(runs) - 1
	for latest > 0 && runs[latest].Provenance.Baseline {
		latest--
	}
	return latest
}
