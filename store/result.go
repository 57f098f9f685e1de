package store

import "database/sql"

// A Status says how a pipeline fared on a function.
type Status string

// The statuses, as the results view spells them.
const (
	OK         Status = "ok"
	Crash      Status = "crash"
	Timeout    Status = "timeout"
	Invalid    Status = "invalid"    // the output was not valid IR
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

// Known returns a measurement that was taken. The zero [sql.NullInt64] is one that was not.
func Known(n int64) sql.NullInt64 { return sql.NullInt64{Int64: n, Valid: true} }

// plus adds two measurements, of which either or both may not have been taken.
func plus(a, b sql.NullInt64) sql.NullInt64 {
	return sql.NullInt64{Int64: a.Int64 + b.Int64, Valid: a.Valid || b.Valid}
}

// A Result is what one pipeline made of one function.
type Result struct {
	Module, Function string

	Status  Status
	Pass    string // the guilty pass of a failure, if it is known
	Message string // what went wrong

	InputHash, OutputHash uint64 // zero where there is no input or no output
	InstructionsBefore    int64
	Counts                // of the output

	CodeBytes  sql.NullInt64
	NoSize     string // why CodeBytes is null; the same words for the same cause, so that it can be tallied
	Spills     int64
	FrameBytes int64

	Check Check

	CompileNS sql.NullInt64 // null for a command, whose time is in a [ModuleResult]
	Part      int           // where it was measured: an index into the run's Parts, if it has any
}

// Counts are the static counts of some code.
type Counts struct {
	Instructions, Blocks, Loads, Stores, Calls, Guards, HeapAllocations int64

	IndirectCalls     int64
	Retains, Releases int64
	FrameState        int64 // values that frame states keep alive
}

// A Check is the behaviour checker's account of one function.
type Check struct {
	Verdict        Verdict
	Reason         string // why it is inconclusive, or the input that shows a difference
	Blocks         int64  // in the input
	BlocksReached  int64
	ExecutedBefore int64 // instructions executed on the checker's inputs
	Executed       int64
}

// A ModuleResult is the cost of a command, which sees a whole module at once.
type ModuleResult struct {
	Module    string
	CompileNS sql.NullInt64
	PeakBytes sql.NullInt64
	Message   string // the standard error of a command that failed
	Part      int    // as in a [Result]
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
// may be empty. Passes, Rewrites, Sizes and CodegenNS are added to those of earlier batches.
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

	CodegenNS sql.NullInt64 // in the built-in code generator
}
