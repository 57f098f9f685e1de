package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/suggest"
)

// A Duration is a positive length of time, written with its unit.
type Duration time.Duration

// UnmarshalText reads a duration such as 90s or 2m.
func (d *Duration) UnmarshalText(text []byte) error {
	if n, err := strconv.ParseFloat(string(text), 64); err == nil && n > 0 {
		return fmt.Errorf("%s has no unit; for seconds, write %ss", text, text)
	}
	if decimalComma.MatchString(strings.TrimRight(string(text), " hms")) {
		return commaError(string(text))
	}
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a positive length of time, such as 500ms, 60s or 5m", text)
	}
	*d = Duration(parsed)
	return nil
}

// MarshalText is the inverse of UnmarshalText.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// Codegen says where code bytes come from.
type Codegen struct {
	LLC  []string `json:"llc"` // if set, the words that start llc
	name string
}

// Name returns the built-in generator that is wanted: "amd64", or else "none".
func (c Codegen) Name() string { return cmp.Or(c.name, "none") }

// None reports whether nothing makes code.
func (c Codegen) None() bool { return c.Name() == "none" && len(c.LLC) == 0 }

// String describes the generator in full.
func (c Codegen) String() string {
	if len(c.LLC) > 0 {
		return "llc: " + Quote(c.LLC)
	}
	return c.Name()
}

// UnmarshalText reads the name of a code generator.
func (c *Codegen) UnmarshalText(text []byte) error {
	c.name = string(text)
	return oneOf(c.name, "amd64", "none")
}

// MarshalJSON returns the form that a config has.
func (c Codegen) MarshalJSON() ([]byte, error) {
	if len(c.LLC) > 0 {
		return json.Marshal(map[string][]string{"llc": c.LLC})
	}
	return json.Marshal(c.name)
}

// Optnone says what becomes of functions that are marked optnone.
type Optnone string

// The choices for optnone functions.
const (
	SkipOptnone     Optnone = "skip" // measure them as they are
	OptimizeOptnone Optnone = "optimize"
)

// UnmarshalText reads one of the choices.
func (o *Optnone) UnmarshalText(text []byte) error {
	*o = Optnone(strings.Replace(string(text), "optimise", "optimize", 1))
	return oneOf(string(*o), string(SkipOptnone), string(OptimizeOptnone))
}

func oneOf(value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%q is not one of %s%s", value, strings.Join(choices, ", "), suggest.Hint(value, choices))
}
