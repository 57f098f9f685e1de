// Package protocol defines what the runner and a worker say to each other.
//
// Each message is one line of JSON. The worker sends a [Hello], and then one
// [Reply] for each [Request]. A gate talks to the workers of other commits, so
// these types only grow: both sides ignore fields that they do not know, and
// the runner sends only operations that the hello lists.
// docs/worker-protocol.md is the specification.
package protocol

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
)

// Version changes only if an existing message has to change its meaning.
const Version = 1

// HelloPrefix begins the hello, which tells it from all that a program prints as it starts.
const HelloPrefix = `{"optbench_worker":`

// A Hello is the worker's first message.
type Hello struct {
	Version  int      `json:"optbench_worker"`
	Ops      []Op     `json:"ops"`
	Go       string   `json:"go"`
	Binary   Hash     `json:"binary"`
	Revision string   `json:"revision,omitempty"`
	Modified bool     `json:"modified,omitempty"`
	Checker  int      `json:"checker,omitempty"`  // the version of its behaviour checker
	Counters []string `json:"counters,omitempty"` // what [Setup.Counter] may be

	// Metrics are what it counts in an output. See [Hello.Counted].
	Metrics []metric.Key `json:"metrics,omitempty"`
}

// An Op is a kind of request.
type Op string

// The operations. Setup comes first, and each of the others stands alone.
const (
	OpSetup   Op = "setup"   // Setup -> Pipelines
	OpSurvey  Op = "survey"  // Module -> Survey
	OpTime    Op = "time"    // Module, Functions, Skip -> Outputs, with times alone
	OpMeasure Op = "measure" // Module, Functions, Skip -> Inputs, Outputs
	OpTrace   Op = "trace"   // Module, Pairs, Print -> Traces, Sizes, Listings
	OpBlame   Op = "blame"   // Module, one of Pairs, Runs -> Failure, if a pass broke the IR
	OpCheck   Op = "check"   // Module, Pairs -> Checks
	OpConvict Op = "convict" // Module, one of Pairs -> Failure, if a pass changed the behaviour
	OpEmit    Op = "emit"    // Module, Pairs, Path -> nothing, but that file
	OpObject  Op = "object"  // Module, Path -> nothing, but that file
	OpList    Op = "list"    // Module -> Survey, Inputs, and Outputs with the counts of the functions as they are
	OpCompare Op = "compare" // Module, Original, Functions, Comparison -> Checks, Losses
	OpNames   Op = "names"   // Module -> Inputs, with names alone
	OpExplain Op = "explain" // Module, one of Pairs, Runs -> Explanation, and any Failure
	OpExec    Op = "exec"    // Exec -> Exit
	OpProbe   Op = "probe"   // Module, one of Pairs -> Failure, Runs, and Checks of a miscompile as it is printed
	OpAdvance Op = "advance" // Module, one of Pairs, Runs, Path -> nothing, but that file

	OpOptimise Op = "optimise" // Module, the pipeline of one of Pairs, Runs, Verify, Follow, Path -> Outputs, Runs, Place, Histories, any Failure, and that file
)

// A Request asks for one operation.
type Request struct {
	Op         Op         `json:"op"`
	Setup      Setup      `json:"setup,omitzero"`
	Module     Module     `json:"module,omitzero"`
	Functions  []int      `json:"functions,omitempty"` // positions among the module's definitions
	Skip       []Pair     `json:"skip,omitempty"`
	Pairs      []Pair     `json:"pairs,omitempty"`
	Print      []int      `json:"print,omitempty"` // rising positions among Pairs
	Runs       int        `json:"runs,omitempty"`  // stop after this many runs of passes; 0 for no limit
	Path       string     `json:"path,omitempty"`
	Label      string     `json:"label,omitempty"`   // for [DumpLabel]
	Pass       string     `json:"pass,omitempty"`    // if set, the only one whose instructions are counted
	Original   Module     `json:"original,omitzero"` // what a command made Module from
	Comparison Comparison `json:"comparison,omitzero"`
	Exec       Exec       `json:"exec,omitzero"`
	Verify     bool       `json:"verify,omitempty"` // the IR after each pass
	Follow     Follow     `json:"follow,omitzero"`
}

// Setup is what holds for the life of a worker.
type Setup struct {
	Pipelines []string `json:"pipelines"`
	Codegen   string   `json:"codegen,omitempty"` // "amd64", or "none"
	Optnone   bool     `json:"optnone,omitempty"` // optimise functions marked optnone
	Status    string   `json:"status,omitempty"`  // the file that holds the [Status]
	Counter   string   `json:"counter,omitempty"` // of the instructions of the passes

	// WholeModules has [OpTime] optimise a whole module, and give one result with the steps.
	WholeModules bool `json:"whole_modules,omitempty"`
}

// A Module is a file of IR.
type Module struct {
	Path   string `json:"path"`
	Name   string `json:"name,omitempty"`  // what errors call it
	Digest Hash   `json:"digest,omitzero"` // if set, the text must still have it
}

// A Pair is one function under one pipeline.
type Pair struct {
	Function int `json:"function"`
	Pipeline int `json:"pipeline"`
}

// A Reply answers a request.
type Reply struct {
	Error       string      `json:"error,omitempty"` // the request failed, through no fault of a pass
	Pipelines   []Pipeline  `json:"pipelines,omitempty"`
	Survey      Survey      `json:"survey,omitzero"`
	Inputs      []Input     `json:"inputs,omitempty"`  // like Request.Functions
	Outputs     []Output    `json:"outputs,omitempty"` // like Setup.Pipelines
	Traces      []Trace     `json:"traces,omitempty"`  // like Request.Pairs
	Sizes       [][]int64   `json:"sizes,omitempty"`   // like Traces: the instructions after each run that changed the hash
	Exit        Exit        `json:"exit,omitzero"`
	Checks      []Check     `json:"checks,omitempty"` // like Request.Pairs
	Losses      []Loss      `json:"losses,omitempty"`
	Explanation Explanation `json:"explanation,omitzero"`
	Listings    Listings    `json:"listings,omitempty"` // like Request.Print
	Runs        int         `json:"runs,omitempty"`     // of passes, up to the failure
	Failure     *Failure    `json:"failure,omitempty"`
	Place       Place       `json:"place,omitzero"`
	Histories   []History   `json:"histories,omitempty"`
}

// A Pipeline is how the worker understood one of [Setup.Pipelines].
type Pipeline struct {
	Definition string   `json:"definition,omitempty"` // with presets expanded
	Steps      []string `json:"steps,omitempty"`
	Error      string   `json:"error,omitempty"`
	Column     int      `json:"column,omitempty"` // of the error, in characters from 1

	NeedsModule bool `json:"needs_module,omitempty"` // so that only [OpOptimise] can run it
}

// A Survey describes a module whose every function was read and verified.
type Survey struct {
	Digest       Hash   `json:"digest"`
	Content      Hash   `json:"content,omitzero"` // of a list: the digest without the lines that name the file
	Instructions []int  `json:"instructions"`     // of each definition
	DataBytes    *int64 `json:"data_bytes,omitempty"`
	Optnone      int    `json:"optnone,omitempty"`
	Optimised    int    `json:"optimised,omitempty"` // how many bear marks of LLVM's optimiser
}

// ContentDigest leaves out the first lines of a module, in which a tool puts the path that it was given.
func ContentDigest(text []byte) Hash {
	for bytes.HasPrefix(text, []byte("; ModuleID")) || bytes.HasPrefix(text, []byte("source_filename")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return Hash(xxhash.Sum64(text))
}

// An Input is a function as it was read.
type Input struct {
	Name         []byte `json:"name"` // a symbol may hold any bytes, which a JSON string cannot
	Hash         Hash   `json:"hash"`
	Instructions int64  `json:"instructions"`
	Callees      []int  `json:"callees,omitempty"` // by position; only [OpList] gives them
}

// An Output is what one pipeline made of the functions of a request.
type Output struct {
	Results  []Result  `json:"results"` // like Request.Functions; empty objects for those skipped
	Steps    []Step    `json:"steps,omitempty"`
	Rewrites []Rewrite `json:"rewrites,omitempty"`
	Executed *int64    `json:"executed,omitempty"` // instructions, by the passes
}

// A Result is what one pipeline made of one function.
type Result struct {
	Failure   *Failure `json:"failure,omitempty"`
	CompileNS int64    `json:"ns,omitempty"`
	Hash      Hash     `json:"hash,omitzero"`
	Route     uint32   `json:"route,omitempty"` // a digest of how much each run of a pass edited
	Counts
	DataBytes int64  `json:"data_bytes,omitempty"` // of the constants that the passes made for it
	Code      *Code  `json:"code,omitempty"`
	NoCode    string `json:"no_code,omitempty"` // why there is none
}

// Code describes the machine code of a function.
type Code struct {
	Bytes      int64 `json:"bytes"`
	Spills     int64 `json:"spills,omitempty"`
	FrameBytes int64 `json:"frame_bytes,omitempty"`
	NS         int64 `json:"ns"`
}

// A Failure is a finding against a pass.
type Failure struct {
	Status  string `json:"status"`
	Pass    string `json:"pass,omitempty"`
	Message string `json:"message"`
}

// The statuses of a failure, which are those of the results view.
const (
	Crash      = "crash"
	Timeout    = "timeout"
	Invalid    = "invalid"
	Miscompile = "miscompile"
)

// What stands for the pass, when the failure comes after the pipeline.
const (
	LowerPass   = "lower-runtime"
	CodegenPass = "codegen"
)

// A Step adds up one of [Pipeline.Steps] over the functions of a request.
type Step struct {
	Runs    int64 `json:"runs,omitempty"`
	Changed int64 `json:"changed,omitempty"`
	NS      int64 `json:"ns,omitempty"`
	Removed int64 `json:"removed,omitempty"`

	BySize []int64 `json:"by_size,omitempty"` // NS by the [SizeClass] of the pipeline's input
}

// SizeClasses is the number of classes of size.
const SizeClasses = 24

// SizeClass groups functions whose instructions are within a factor of two.
func SizeClass(instructions int64) int { return min(bits.Len64(uint64(instructions)), SizeClasses-1) }

// A Rewrite counts how often one named rewrite fired.
type Rewrite struct {
	Pass    string `json:"pass"`
	Rewrite string `json:"rewrite"`
	Count   int64  `json:"count"`
}

// A Hash is written as 16 hexadecimal digits, since many JSON readers round large numbers.
type Hash uint64

// MarshalText returns the digits.
func (h Hash) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%016x", uint64(h)), nil }

// UnmarshalText reads the digits.
func (h *Hash) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*h = Hash(n)
	return err
}

// A Trace holds the hash of a function after each run of a pass. A first run
// has millions of these, so they are packed: a varint of twice the step, plus
// one if the hash changed, and in that case the new hash in 8 bytes.
type Trace []byte

// Append adds a run of a step that took the hash from before to after.
func (t Trace) Append(step int, before, after Hash) Trace {
	if after == before {
		return binary.AppendUvarint(t, uint64(step)<<1)
	}
	return binary.LittleEndian.AppendUint64(binary.AppendUvarint(t, uint64(step)<<1|1), uint64(after))
}

// Each visits the runs of a trace that began at the hash input, and returns the last hash.
func (t Trace) Each(input Hash, visit func(step int, after Hash)) (Hash, error) {
	hash := input
	for len(t) > 0 {
		head, n := binary.Uvarint(t)
		changed := head&1 == 1
		if n <= 0 || changed && len(t) < n+8 {
			return 0, errors.New("the worker sent a trace that is cut short")
		}
		if t = t[n:]; changed {
			hash, t = Hash(binary.LittleEndian.Uint64(t)), t[8:]
		}
		visit(int(head>>1), hash)
	}
	return hash, nil
}
