package store

import "github.com/optbench/optbench/internal/metric"

// A Status says how a pipeline fared on a function.
type Status string

// The statuses, as the results view spells them.
const (
	OK         Status = "ok"
	Crash      Status = "crash"
	Timeout    Status = "timeout"
	Invalid    Status = "invalid"    // the output could not be read
	Miscompile Status = "miscompile" // the output behaved differently
	Removed    Status = "removed"    // an external optimiser deleted the function
)

// Failed reports whether the status is a finding against the optimiser.
func (s Status) Failed() bool { return s != OK && s != Removed }

// A Verdict is what the behaviour checker concluded.
type Verdict string

// The verdicts.
const (
	Unchecked    Verdict = ""
	Same         Verdict = "same"
	Differs      Verdict = "differs"
	Inconclusive Verdict = "inconclusive"
)

// A Result is what one pipeline made of one function.
type Result struct {
	Module, Function string

	Status  Status
	Pass    string // the guilty pass of a failure, if it is known
	Message string // what went wrong

	InputHash, OutputHash uint64 // zero where there is no input or no output
	InstructionsBefore    int64

	Values metric.Values // of the output; a function that was removed has none
	NoSize string        // why there are no code bytes; the same words for the same cause, so that it can be tallied
	Check  Check

	Part int // where it was measured: an index into the run's Parts, if it has any
}

// The names of results that are no functions.
const (
	Unowned     = "(outside functions)" // code that belongs to none, such as outlined code and padding
	WholeModule = "(whole module)"      // a failure, where the module's functions are not known
	Program     = "(program)"           // the module of a program's failure, and its function if none is to blame
)

// VerdictReason returns why the check was inconclusive, or what differs and on which input. It is the reason of the verdicts view.
func (r *Result) VerdictReason() string {
	if r.Check.Verdict == Differs && r.Message != "" {
		return r.Message
	}
	return r.Check.Reason
}

// A Check is the behaviour checker's account of one function.
type Check struct {
	Verdict        Verdict
	Reason         string // why it is inconclusive, or the input that shows a difference
	Blocks         int64  // in the input
	BlocksReached  int64
	ExecutedBefore int64 // instructions that the input executed on the checker's inputs
}

// A ModuleResult is what was measured of a whole module, such as the costs of a command.
type ModuleResult struct {
	Module    string
	InputHash uint64 // of the file, and of any neighbours; 0 in a run that did not record it
	Empty     bool   // the output has no function
	Values    metric.Values
	Message   string // the standard error of a command that failed
	Part      int    // as in a [Result]
	Reading   uint64 // a digest of the output and of all that its results depend on, or 0; see [Writer.Reading]
}

// A PassTotal adds up one step of a pipeline over many functions.
type PassTotal struct {
	Step    int // an index into the pipeline's Steps
	Pass    string
	Runs    int64 // a step inside a fixpoint runs several times on a function
	Changed int64 // the runs that changed something
	NS      int64
	Removed int64 // instructions; negative if the pass added some
}

// A RewriteTotal counts how often one named rewrite fired.
type RewriteTotal struct {
	Pass, Rewrite string
	Count         int64
}

// A Batch is some of the results of one workload under one pipeline. Any part
// may be empty. Passes, Rewrites, Sizes, Counts, SampleShare and Values are added to those of earlier batches.
type Batch struct {
	Workload, Pipeline string

	Results  []Result
	Modules  []ModuleResult
	Traces   []Trace
	Checks   []CachedCheck
	Passes   []PassTotal
	Rewrites []RewriteTotal
	Sizes    []SizeTotal
	Listings []Listing
	Counts   []Count

	// Of the series as a whole.
	Values      metric.Values
	SampleShare float64
	Program     uint64
}
