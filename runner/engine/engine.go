// Package engine says what the runner needs of a compiler.
//
// An [Engine] turns modules into results, and names the programs that it runs.
// The runner does the rest: it builds the checkout, finds and checks the modules,
// schedules the units, and stores what they return. All else that an engine can
// do is an optional interface, in abilities.go and costs.go, and no caller asks for its kind.
package engine

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

// An Engine runs some pipelines of a config.
type Engine interface {
	// Pipelines returns their names, and Commands what they run. Both are known before anything is built.
	// All of an engine's pipelines run on the same workloads.
	Pipelines() []string
	Commands() []Command

	// Start finds the mistakes in the pipelines, and describes each.
	Start(ctx context.Context, host *Host) ([]store.Pipeline, error)

	// Units cuts the work on a module into units that can run at the same time.
	// Where it can, it keeps each to so many instructions.
	Units(m *Module, instructions int) []Unit

	// Stop ends its processes. It starts others if it is used again.
	Stop()
}

// A Kind is a row of the table of engines.
type Kind struct {
	// Takes reports whether a pipeline is of this kind.
	Takes func(config.Pipeline) bool
	// New returns engines that between them run the pipelines at those positions of the config. It touches nothing.
	New func(cfg *config.Config, positions []int) []Engine
}

// A Command is a program that an engine runs.
type Command struct {
	Words []string // as the config has them
	Own   string   // in place of words, the name of one of optbench's own programs in package conditions
}

// A Host is the checkout in which engines run, and what they share there.
type Host struct {
	Root   string   // absolute
	Env    []string // of all that is started; nil is that of this process
	Worker string   // the program that runs passes, where the config names none
	Log    *progress.Log

	// Inspectors read what other programs write. They are this program whatever
	// the worker is, so that both sides of a gate are counted alike.
	Inspectors *client.Pool

	// Starter runs other programs, in Root.
	Starter *scratch.Starter

	// Doubt hears why measuring again might give other results.
	Doubt func(reason string)

	// Digest stands for the code that some commands run, or is empty if that is not known.
	Digest func(ctx context.Context, commands []Command) conditions.Digest

	// Counter is what counts instructions.
	Counter conditions.Counter

	// WholeModules has built-in passes take whole modules even where they need not, to be compared with ones that do.
	WholeModules bool

	missed sync.Once
	places []string // for [config.Expand]
}

// InspectorPatience is the least timeout of an inspector, whose pipeline has no pass of the user's.
const InspectorPatience = time.Minute

// NewHost returns a host whose worker is this program. It must be stopped.
func NewHost(cfg *config.Config, root string, env []string, log *progress.Log) (*Host, error) {
	self, err := os.Executable()
	inspectors := client.NewPool(client.Options{
		Command: []string{self, "worker"}, Dir: root, Output: log.Output,
		Setup:   protocol.Setup{Pipelines: []string{"O0"}, Codegen: cfg.Codegen.Name()},
		Timeout: max(time.Duration(cfg.Timeout), InspectorPatience),
	})
	return &Host{
		Root: root, Env: env, Worker: self, Log: log, Inspectors: inspectors, Starter: &scratch.Starter{Dir: root, Env: env},
		Doubt: func(string) {}, Digest: func(context.Context, []Command) conditions.Digest { return "" }, places: cfg.Places(root),
	}, err
}

// Stop ends its processes. It starts others if it is used again.
func (h *Host) Stop() {
	h.Inspectors.Stop()
	h.Starter.Stop()
}

// Expand returns the words of a command with {repo}, {config} and any further placeholders replaced.
func (h *Host) Expand(words []string, pairs ...string) []string {
	return config.Expand(words, append(pairs, h.places...)...)
}

// CheckProgram makes sure that the program which a key of the config names can be run.
func (h *Host) CheckProgram(cfg *config.Config, key string, words []string) error {
	_, err := process.Find(h.Root, h.Expand(words)[0])
	if err == nil {
		return nil
	}
	if len(words) == 1 && strings.Contains(words[0], " ") {
		err = fmt.Errorf("%w; a command is a list of words, and no shell splits them", err)
	}
	return cfg.Blame(key+"[0]", err)
}

// A Module is a file of a workload, which has been read and found valid.
type Module struct {
	Workload, Name string
	File           protocol.Module
	Survey         protocol.Survey // of IR
	Source         *Source         // nil for IR
}

// A Source is what is known of a file that is not read as IR.
type Source struct {
	Bytes      int
	Neighbours uint64 // a digest of the other files that it may use
}

// Identity digests all that a compiler gets of the module.
func (m *Module) Identity() uint64 {
	if m.Source == nil {
		return uint64(m.File.Digest)
	}
	return xxhash.Sum64String(fmt.Sprint(uint64(m.File.Digest), m.Source.Neighbours))
}

// IsEmpty reports whether it is known to define nothing.
func (m *Module) IsEmpty() bool {
	return m.Source == nil && len(m.Survey.Instructions) == 0 && (m.Survey.DataBytes == nil || *m.Survey.DataBytes == 0)
}

// Weight is how much work it is: its instructions, or as many as a source of that length may have.
func (m *Module) Weight() int {
	const bytesPerInstruction = 16
	if m.Source != nil {
		return 1 + m.Source.Bytes/bytesPerInstruction
	}
	return m.Instructions()
}

// Instructions returns those of all its functions.
func (m *Module) Instructions() (sum int) {
	for _, n := range m.Survey.Instructions {
		sum += n
	}
	return sum
}

// A Unit is work for one job, which is stored whole or not at all.
type Unit struct {
	Weight  int // its cost: for built-in passes, the instructions that they optimise
	Results int // its functions times its pipelines, or 1 where they are not known

	// Run returns an error only if the whole run has to stop.
	Run func(ctx context.Context, job Job) ([]store.Batch, error)
}

// A Job is one of the goroutines of a run.
type Job struct {
	Number   int      // which tells its workers from the others'
	Cache    Cache    // nil if the results are not stored, so that no trace or listing is wanted
	Verdicts Verdicts // nil if behaviour is not to be checked, whatever the config says
}

// Stored reports whether the results will be.
func (j Job) Stored() bool { return j.Cache != nil }

// Verdicts says which checks have been made already.
type Verdicts interface {
	CachedChecks(ctx context.Context, keys []store.CheckKey) ([]store.CachedCheck, error)
}

// A Cache says what earlier runs have stored, as [store.Writer] does.
type Cache interface {
	Routes(ctx context.Context, pipeline string, keys []store.TraceKey) ([]uint32, error)
	HasListings(ctx context.Context, hashes []uint64) ([]bool, error)
	Verdicts
	Reading(ctx context.Context, module string, reading uint64) (store.Batch, bool, error)
}
