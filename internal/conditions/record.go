// Package conditions says whether two runs were made alike.
//
// A [Record] holds all that a run's results depend on, by content. Each
// [Aspect] is one way in which two records can differ, and each purpose has its
// list of the aspects that matter to it: resuming a run, merging shards, taking
// a stored run for a baseline, and breaking a trend. [Record.Difference] is the
// only code that answers any of them.
package conditions

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
)

// A Record is the conditions of one run.
type Record struct {
	Commit string
	Dirty  bool
	Provenance

	Config        Config
	ConfigTracked bool              // a change to it is the work of a commit
	Corpus        map[string]uint64 // the digest of each workload
	Definitions   map[string]string // of each pipeline, with presets expanded
	Foreign       map[string]bool   // the pipelines whose output is no IR

	Toolchain      string
	WorkerRevision string
	Codegen        string

	Platform   string // system and architecture
	Machines   string // the kinds of machine that took the times
	Processors string // their models alone
	Jobs       int
	Shards     int

	workload, pipeline string // see [Record.Of]
}

// Of narrows a record to one workload under one pipeline.
func (r Record) Of(workload, pipeline string) *Record {
	r.workload, r.pipeline = workload, pipeline
	return &r
}

// A Config is the settings of a run, as JSON text.
type Config struct {
	Keys      map[string]string // by the top-level key
	Pipelines map[string]string // each entry, by its name
}

// ParseConfig reads the JSON that a run records. What cannot be read has no keys.
func ParseConfig(text string) Config {
	var keys map[string]json.RawMessage
	var entries []json.RawMessage
	_ = json.Unmarshal([]byte(text), &keys)
	_ = json.Unmarshal(keys["pipelines"], &entries)

	c := Config{map[string]string{}, map[string]string{}}
	for key, value := range keys {
		c.Keys[key] = string(value)
	}
	for _, entry := range entries {
		var named struct{ Name string }
		_ = json.Unmarshal(entry, &named)
		c.Pipelines[named.Name] = string(entry)
	}
	return c
}

// Provenance is where the code of a run came from, beyond its commit. It is stored as JSON.
type Provenance struct {
	Edits   Digest `json:"edits,omitempty"` // of the tracked files that differ from the commit
	Tracker File   `json:"tracker"`         // the optbench that made the run
	Files   []File `json:"files,omitempty"` // what its commands and its build name

	Variables   []string `json:"variables,omitempty"`   // the environment variables that those mention
	Environment Digest   `json:"environment,omitempty"` // of their values

	// SourceFolder is that of the config, if it has sources. A compiler may write their paths into its output.
	SourceFolder string `json:"source_folder,omitempty"`

	Counter Counter `json:"counter,omitzero"`

	// Baseline marks a run that a gate made after that of a change, to hold that against. It is no condition.
	Baseline bool `json:"baseline,omitempty"`

	// Doubt is why measuring the commit again might give other results, if it might.
	Doubt string `json:"doubt,omitempty"`
}

// A Counter is what counted instructions. It is zero if nothing did.
type Counter struct {
	Meter   string        `json:"meter"` // "hardware" or [Valgrind]
	Version string        `json:"version,omitempty"`
	Metrics []metric.Key  `json:"metrics"`
	Budget  time.Duration `json:"budget,omitempty"` // which decides valgrind's sample
}

// Valgrind is the meter that counts only a sample.
const Valgrind = "valgrind"

// ByHardware reports whether the processor counts, and so counts everything.
func (c Counter) ByHardware() bool { return c.Meter != "" && c.Meter != Valgrind }

// ByValgrind reports whether valgrind counts a metric.
func (c Counter) ByValgrind(key metric.Key) bool {
	return c.Meter == Valgrind && slices.Contains(c.Metrics, key)
}

// KeptProducts is the doubt about a checkout of optbench's own that was built incrementally.
// Whoever asks for such builds, with --keep, trusts them.
const KeptProducts = "it was built on top of the products of another commit"

// A Digest stands for some contents. It is empty where there are none.
type Digest string

// A File is a program, a script, a library or other data.
type File struct {
	Name    string `json:"name"` // an absolute path, a name on PATH, ./ and a path from the checkout's root, or one of those below
	Role    Role   `json:"role"`
	Origin  Origin `json:"origin"`
	Digest  Digest `json:"digest"`
	Version string `json:"version,omitempty"` // that of an LLVM, or the revision of a clean build of optbench
}

// The names of optbench's own programs, whose paths mean nothing.
const (
	OwnWorker = "optbench's worker"    // runs the passes, where the config names no worker
	Inspector = "optbench's inspector" // reads what other programs write
)

// A Role is how a run uses a file.
type Role string

// The roles.
const (
	Program   Role = "program" // a command's words name it, and it is code
	Helper    Role = "helper"  // a script of a command names it, or a program loads it
	Data      Role = "data"    // a command or its script names it, and it is no code
	BuildTool Role = "build"   // only the build names it
)

// An Origin is what decides the contents of a file.
type Origin string

// The origins.
const (
	Checkout  Origin = "checkout"  // it is tracked, or lies in a checkout that the config's build makes
	Installed Origin = "installed" // it lies outside the checkout, and the build wrote it
	Outside   Origin = "outside"   // nothing in the commit does
)

// Digest stands for the whole record, but for the machine.
func (r *Record) Digest() uint64 {
	same := *r
	same.Machines, same.Processors, same.Jobs = "", "", 0
	same.Doubt, same.Environment, same.SourceFolder = "", "", ""
	same.Files = slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !f.IsCode() })
	for i := range same.Files {
		same.Files[i].Origin = "" // a build installs a file only when it is out of date
	}
	return xxhash.Sum64String(fmt.Sprint(same))
}

// IsCode reports whether the file is run or loaded while the run is measured.
func (f File) IsCode() bool { return f.Role == Program || f.Role == Helper }
