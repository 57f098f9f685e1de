package store

import (
	"fmt"
	"slices"
	"strings"
	"time"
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

	// Digests of the code that was measured. Sources covers what Commit does not
	// vouch for, and so is the same wherever that commit is built. Programs covers
	// every binary as it was.
	Sources, Programs uint64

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

// MachineKinds spells the set of kinds of machine that took the run's times. Times
// belong in one trend only if it is the same. Host names do not count, since CI
// gives every job a new one.
func (r *Run) MachineKinds() string {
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
	Kind      string // "go", "files" or "generate"
	Synthetic bool
	Digest    uint64 // changes whenever the corpus does
}

// A Pipeline is a named way to optimise.
type Pipeline struct {
	Name       string
	Command    bool     // an external command, and not built-in passes
	Definition string   // with presets expanded, or the command's words
	Steps      []string // the passes in the order written, one entry for each mention
}
