package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Gate says what fails `optbench gate`. A metric with no limit is reported, and not gated.
type Gate struct {
	Limits     `json:",squash"` //nolint:staticcheck // the option is for mapstructure
	Function   *FunctionLimit   `json:"function,omitempty"`
	Drift      *Drift           `json:"drift,omitempty"`
	Accepted   string           `json:"accepted,omitempty"` // relative to the config; "" is [DefaultAccepted]
	Rounds     int              `json:"rounds,omitempty"`
	TimeBudget Duration         `json:"time_budget,omitempty"`
}

// A FunctionLimit is broken by a function whose instructions grow by more than Growth, and by AtLeast.
type FunctionLimit struct {
	Growth  Percent `json:"growth"`
	AtLeast int64   `json:"at_least"`
}

// Drift limits the growth since a pinned revision.
type Drift struct {
	Since  string           `json:"since"`
	Limits `json:",squash"` //nolint:staticcheck // the option is for mapstructure
}

// Limits say how much each total of a workload under a pipeline may grow.
type Limits struct {
	Instructions    *Percent `json:"instructions,omitempty"`
	CodeBytes       *Percent `json:"code_bytes,omitempty"`
	CompileTime     *Percent `json:"compile_time,omitempty"`
	Guards          *Percent `json:"guards,omitempty"`
	HeapAllocations *Percent `json:"heap_allocations,omitempty"`
	IndirectCalls   *Percent `json:"indirect_calls,omitempty"`
	Retains         *Percent `json:"retains,omitempty"`
	Releases        *Percent `json:"releases,omitempty"`
	FrameState      *Percent `json:"frame_state,omitempty"`
}

// ByKey returns every limit under its key in the config. One that is not set is nil.
func (l Limits) ByKey() map[string]*Percent {
	return map[string]*Percent{
		"instructions": l.Instructions, "code_bytes": l.CodeBytes, "compile_time": l.CompileTime,
		"guards": l.Guards, "heap_allocations": l.HeapAllocations, "indirect_calls": l.IndirectCalls,
		"retains": l.Retains, "releases": l.Releases, "frame_state": l.FrameState,
	}
}

// A Percent is a share that is not negative, written with its sign: 2.5 is 2.5%.
type Percent float64

// UnmarshalText reads a percentage such as 0.1%.
func (p *Percent) UnmarshalText(text []byte) error {
	digits, signed := strings.CutSuffix(strings.TrimSpace(string(text)), "%")
	digits = strings.TrimSpace(digits)
	n, err := strconv.ParseFloat(digits, 64)
	switch {
	case decimalComma.MatchString(digits):
		return commaError(digits + "%")
	case err != nil || !(n >= 0) || math.IsInf(n, 0):
		return fmt.Errorf("%q is not a percentage, such as 0%%, 0.1%% or 2%%", text)
	case !signed && n != 0:
		return fmt.Errorf("%s has no %% sign, so it could mean %[1]s%% or %.10g%%; write the one that is meant", digits, 100*n)
	}
	*p = Percent(n)
	return nil
}

var decimalComma = regexp.MustCompile(`^\d+,\d+$`)

func commaError(number string) error {
	return fmt.Errorf("%s has a comma; decimals take a point, as in %s, and thousands take nothing", number, strings.Replace(number, ",", ".", 1))
}

// MarshalText is the inverse of UnmarshalText.
func (p Percent) MarshalText() ([]byte, error) {
	return append(strconv.AppendFloat(nil, float64(p), 'f', -1, 64), '%'), nil
}

func (c *Config) validateGate() error {
	const fewestRounds, mostRounds = 4, 1000
	switch g, d := c.Gate, c.Gate.Drift; {
	case g.Rounds < fewestRounds || g.Rounds > mostRounds || g.Rounds%2 != 0:
		return c.Blame("gate.rounds", fmt.Errorf("rounds must be an even number from %d to %d", fewestRounds, mostRounds))
	case g.Function != nil && g.Function.AtLeast < 0:
		return c.Blame("gate.function.at_least", errors.New("at_least cannot be negative"))
	case d != nil && d.Since == "":
		return c.Blame("gate.drift", errors.New("drift needs `since`, the revision to measure from"))
	case d != nil && d.Limits == Limits{}:
		return c.Blame("gate.drift", errors.New("drift needs a budget for some total, such as instructions, code_bytes or compile_time"))
	}
	return nil
}

// WithOptimiserOf returns a copy of c that has the pipelines, the build and the worker of other.
func (c *Config) WithOptimiserOf(other *Config) *Config {
	mixed := *c
	mixed.Pipelines, mixed.Build, mixed.Worker = other.Pipelines, other.Build, other.Worker
	mixed.places = maps.Clone(c.places)
	for key, at := range other.places {
		if top, _, _ := strings.Cut(key, "["); top == "pipelines" || top == "build" || top == "worker" {
			mixed.places[key] = at
		}
	}
	return &mixed
}
