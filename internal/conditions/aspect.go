package conditions

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
)

// An Aspect is one way in which two records can differ.
type Aspect struct {
	name    string // for users: "the ... changed"
	differs func(a, b *Record) bool
}

// Difference names the first of the aspects in which two records differ, or returns "".
func (r *Record) Difference(other *Record, aspects ...Aspect) string {
	for _, aspect := range aspects {
		if aspect.differs(r, other) {
			return aspect.name
		}
	}
	return ""
}

// What matters for each purpose, the weightiest first.
var (
	// ToResume is that the rest of a run is made by the very same programs.
	ToResume = []Aspect{config, commit, Toolchain, Corpus, edits, Definition, binaries, Meter, counted}

	// ToMerge allows for shards that each built their programs on a machine of their own.
	ToMerge = []Aspect{config, commit, Toolchain, Corpus, edits, Definition, releases, shards, Meter, counted}

	// ToReuse is that a stored run has the exact results that measuring now would give.
	ToReuse = []Aspect{commit, edits, doubt, settings, Corpus, sourceFolder, platform, outsideFiles, environment}

	// ToReuseCounts is what it needs beside that, if its counts of instructions are to be judged.
	ToReuseCounts = []Aspect{Meter, counted, Processor}
)

// ToTrend returns all that moves a total without the optimiser getting better or worse.
func ToTrend(m metric.Metric) []Aspect {
	return slices.Concat([]Aspect{Corpus}, ToCompare(m), []Aspect{Toolchain, Tools, worker, UntrackedConfig})
}

// ToCompare returns what must be the same for two values of a metric to be set side by side at all.
func ToCompare(m metric.Metric) (aspects []Aspect) {
	if m.Noisy {
		aspects = append(aspects, Machine, Jobs)
	}
	if m.Counted {
		aspects = append(aspects, Meter, Processor, Libraries)
	}
	if m.Source == metric.Output || m.Source == metric.Codegen {
		aspects = append(aspects, Output)
	}
	if m.Source == metric.Codegen || m.Source == metric.Program {
		aspects = append(aspects, Codegen)
	}
	return aspects
}

func field[T comparable](name string, of func(*Record) T) Aspect {
	return Aspect{name, func(a, b *Record) bool { return of(a) != of(b) }}
}

// The aspects that a comparison tells its reader of.
var (
	Toolchain = field("toolchain", func(r *Record) string { return r.Toolchain })
	Machine   = field("machine", func(r *Record) string { return r.Machines })
	Jobs      = field("jobs", func(r *Record) int { return r.Jobs })

	Meter = Aspect{"counter", func(a, b *Record) bool {
		x, y := a.Counter, b.Counter
		return x.Meter != y.Meter || x.Version != y.Version || x.Budget != y.Budget
	}}

	// Processor decides which routines a library takes, and so how many instructions they execute.
	Processor = field("processor", func(r *Record) string { return r.Processors })

	// Libraries are those from outside the checkout that the programs load.
	Libraries = Aspect{"libraries", func(a, b *Record) bool {
		return filesDiffer(a, b, func(x, y File) bool {
			return x.Role == Helper && strings.Contains(filepath.Base(x.Name), ".so") && x.isShared() && y.isShared() && x.Digest != y.Digest
		})
	}}

	// Output is IR on one side, and on the other, say, machine code.
	Output = field("output", func(r *Record) bool { return r.Foreign[r.pipeline] })

	Codegen = Aspect{"codegen", func(a, b *Record) bool { return a.Codegen != b.Codegen && !a.Foreign[a.pipeline] }}

	Corpus = Aspect{"corpus", func(a, b *Record) bool { return entriesDiffer(a.Corpus, b.Corpus, a.workload, b.workload) }}

	Definition = Aspect{"code", func(a, b *Record) bool { return entriesDiffer(a.Definitions, b.Definitions, a.pipeline, b.pipeline) }}

	// Tools is a compiler from outside the checkout that was rebuilt, even with the same version.
	Tools = Aspect{"toolchain", func(a, b *Record) bool {
		return filesDiffer(a, b, func(x, y File) bool {
			isCompiler := x.Role == Program || x.Version != ""
			return isCompiler && x.isShared() && y.isShared() && x.Digest != y.Digest
		})
	}}

	// UntrackedConfig goes by what is written. So a commit that edits a preset is not taken for a change of config.
	UntrackedConfig = Aspect{"config", func(a, b *Record) bool {
		if a.ConfigTracked && b.ConfigTracked {
			return false
		}
		return entriesDiffer(a.Config.Pipelines, b.Config.Pipelines, a.pipeline, b.pipeline) ||
			a.Config.Keys["build"] != b.Config.Keys["build"] || a.Config.Keys["optnone"] != b.Config.Keys["optnone"]
	}}

	// SharedCode is any program, script or library that both runs took from the same place outside their checkouts.
	SharedCode = Aspect{"programs", func(a, b *Record) bool {
		return filesDiffer(a, b, func(x, y File) bool { return x.IsCode() && x.isShared() && y.isShared() && x.Digest != y.Digest })
	}}

	// Installation is a program that only one side's build installed, so that the other may have run the same one.
	Installation = Aspect{"installation", func(a, b *Record) bool {
		return filesDiffer(a, b, func(x, y File) bool { return x.IsCode() && (x.Origin == Installed) != (y.Origin == Installed) })
	}}
)

var (
	commit      = field("commit", func(r *Record) string { return r.Commit })
	doubt       = field("state of the checkout", func(r *Record) string { return r.Doubt })
	platform    = field("platform", func(r *Record) string { return r.Platform })
	environment = field("environment", func(r *Record) Digest { return r.Environment })
	shards      = field("number of shards", func(r *Record) int { return r.Shards })

	counted = Aspect{"counter", func(a, b *Record) bool { return !slices.Equal(a.Counter.Metrics, b.Counter.Metrics) }}

	sourceFolder = field("folder of the sources", func(r *Record) string { return r.SourceFolder })

	edits = Aspect{"code", func(a, b *Record) bool { return a.Dirty != b.Dirty || a.Edits != b.Edits }}

	config = Aspect{"config", func(a, b *Record) bool { return !maps.Equal(a.Config.Keys, b.Config.Keys) }}

	// settings leaves out how the workloads are written, since Corpus has what they hold.
	settings = Aspect{"config", func(a, b *Record) bool {
		x, y := maps.Clone(a.Config.Keys), maps.Clone(b.Config.Keys)
		delete(x, "workloads")
		delete(y, "workloads")
		return !maps.Equal(x, y)
	}}

	// worker is a program such as an installed optbench, which no measured commit made.
	worker = Aspect{"worker", func(a, b *Record) bool {
		foreign := func(r *Record) bool { return r.WorkerRevision != "" && r.WorkerRevision != r.Commit }
		return foreign(a) && foreign(b) && a.WorkerRevision != b.WorkerRevision
	}}

	binaries = Aspect{"code", func(a, b *Record) bool {
		return a.Tracker.Digest != b.Tracker.Digest || filesDiffer(a, b, func(x, y File) bool { return x.IsCode() && x.Digest != y.Digest })
	}}

	releases = Aspect{"code", func(a, b *Record) bool {
		differ := func(x, y File) bool {
			sameVersion := x.Version != "" && x.Version == y.Version
			return !sameVersion && !x.standsFor(y)
		}
		return differ(a.Tracker, b.Tracker) || filesDiffer(a, b, func(x, y File) bool { return x.Role == Program && differ(x, y) })
	}}

	outsideFiles = Aspect{"programs", func(a, b *Record) bool {
		return len(a.Files) != len(b.Files) || filesDiffer(a, b, func(x, y File) bool { return !x.standsFor(y) })
	}}
)

// isShared reports whether every checkout finds the same file by this name.
func (f File) isShared() bool {
	isOurs := f.Name == OwnWorker || f.Name == Inspector
	return f.Origin == Outside && !isOurs && !strings.HasPrefix(f.Name, "./")
}

// standsFor reports whether two files of the same commit do the same: they are equal, or both follow from it.
func (f File) standsFor(other File) bool {
	return f.Digest == other.Digest || (f.Origin != Outside && other.Origin != Outside)
}

// entriesDiffer compares one entry of each map, or the whole maps if no keys are given.
func entriesDiffer[V comparable](a, b map[string]V, keyOfA, keyOfB string) bool {
	if keyOfA == "" {
		return !maps.Equal(a, b)
	}
	return a[keyOfA] != b[keyOfB]
}

// filesDiffer asks about each file that both records name.
func filesDiffer(a, b *Record, differ func(x, y File) bool) bool {
	for _, x := range a.Files {
		at := slices.IndexFunc(b.Files, func(y File) bool { return y.Name == x.Name })
		if at >= 0 && differ(x, b.Files[at]) {
			return true
		}
	}
	return false
}
