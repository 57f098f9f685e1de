package config

import "github.com/optbench/optbench/internal/metric"

// Count says what counts the instructions that compilers and programs execute.
type Count string

// The choices.
const (
	CountAuto     Count = "auto" // the hardware if it can, and else valgrind, for what has a limit
	CountHardware Count = "hardware"
	CountValgrind Count = "valgrind"
	CountNone     Count = "none"
)

// UnmarshalText reads one of the choices.
func (c *Count) UnmarshalText(text []byte) error {
	*c = Count(text)
	return oneOf(string(text), string(CountAuto), string(CountHardware), string(CountValgrind), string(CountNone))
}

// LimitedCounts returns the metrics that need a counter, and that have a limit.
func (g Gate) LimitedCounts() []metric.Key {
	return metric.Keys(func(m metric.Metric) bool {
		_, limited := g.Limits[m.Key]
		if !limited && g.Drift != nil {
			_, limited = g.Drift.Limits[m.Key]
		}
		return m.Counted && limited
	})
}

// MayUseValgrind reports whether valgrind may be run, if it is there.
func (c *Config) MayUseValgrind() bool { return c.Count == CountAuto || c.Count == CountValgrind }
