package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
)

// Gate says what fails `optbench gate`. A metric with no limit is reported, and not gated.
type Gate struct {
	Limits     Limits         `json:",remain"`           //nolint:staticcheck // the option is for mapstructure
	Metrics    []OwnLimit     `json:"metrics,omitempty"` // they are among Limits too, once the config is read
	Function   *FunctionLimit `json:"function,omitempty"`
	Drift      *Drift         `json:"drift,omitempty"`
	Accepted   string         `json:"accepted,omitempty"` // relative to the config; "" is [DefaultAccepted]
	Rounds     int            `json:"rounds,omitempty"`
	TimeBudget Duration       `json:"time_budget,omitempty"`
}

// A FunctionLimit is broken by a function in which Metric grows by more than Growth, and by AtLeast.
type FunctionLimit struct {
	Metric  metric.Key `json:"metric"`
	Growth  Percent    `json:"growth"`
	AtLeast int64      `json:"at_least"`
}

// Drift limits the growth since a pinned revision.
type Drift struct {
	Since   string     `json:"since"`
	Metrics []OwnLimit `json:"metrics,omitempty"`
	Limits  Limits     `json:",remain"` //nolint:staticcheck // the option is for mapstructure
}

// An OwnLimit is on the total of a metric that a compiler reports itself.
type OwnLimit struct {
	Name  metric.Key `json:"name"`
	Limit *Percent   `json:"limit"`
}

// Limits say how much each total of a workload under a pipeline may grow. Each row of the table of metrics is a key.
type Limits map[metric.Key]Percent

func metricNames(matches func(metric.Metric) bool) (names []string) {
	for _, key := range metric.Keys(matches) {
		names = append(names, string(key))
	}
	return names
}

func anyMetric(metric.Metric) bool { return true }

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
	err := c.addOwnLimits("gate", &c.Gate.Limits, c.Gate.Metrics)
	if d := c.Gate.Drift; err == nil && d != nil {
		err = c.addOwnLimits("gate.drift", &d.Limits, d.Metrics)
	}
	if err != nil {
		return err
	}
	switch g, d := c.Gate, c.Gate.Drift; {
	case g.Rounds < fewestRounds || g.Rounds > mostRounds || g.Rounds%2 != 0:
		return c.Blame("gate.rounds", fmt.Errorf("rounds must be an even number from %d to %d", fewestRounds, mostRounds))
	case g.Function != nil && g.Function.AtLeast < 0:
		return c.Blame("gate.function.at_least", errors.New("at_least cannot be negative"))
	case d != nil && d.Since == "":
		return c.Blame("gate.drift", errors.New("drift needs `since`, the revision to measure from"))
	case d != nil && len(d.Limits) == 0:
		return c.Blame("gate.drift", errors.New("drift needs a budget for some total, such as instructions, code_bytes or compile_time"))
	}
	return c.validateFunctionLimit()
}

func (c *Config) addOwnLimits(key string, limits *Limits, own []OwnLimit) error {
	for i, l := range own {
		err := l.Name.CheckReportable()
		if _, taken := (*limits)[l.Name]; taken {
			err = fmt.Errorf("%s has a limit already", l.Name)
		} else if err == nil && l.Limit == nil {
			err = fmt.Errorf("%s needs a limit, such as 1%%", l.Name)
		}
		if err != nil {
			return c.Blame(fmt.Sprintf("%s.metrics[%d]", key, i), err)
		}
		if *limits == nil {
			*limits = Limits{}
		}
		(*limits)[l.Name] = *l.Limit
	}
	return nil
}

// mayReport reports whether a key may be that of a compiler's own metric, and not a slip.
func (c *Config) mayReport(key metric.Key) bool {
	_, limited := c.Gate.Limits[key]
	hasTable := slices.ContainsFunc(c.Pipelines, func(p Pipeline) bool { return p.Output == Table })
	return key.CheckReportable() == nil && (limited || hasTable)
}

func (c *Config) validateFunctionLimit() error {
	limit := c.Gate.Function
	if limit == nil {
		return nil
	}
	limit.Metric = cmp.Or(limit.Metric, metric.Instructions)
	names := metricNames(func(m metric.Metric) bool { return m.Scope == metric.Function && !m.Noisy })
	if c.mayReport(limit.Metric) {
		return nil
	}
	err := oneOf(string(limit.Metric), names...)
	if limit.Metric.Metric().Noisy {
		err = fmt.Errorf("%s is too noisy to judge in one function; give its total a limit", limit.Metric)
	}
	if err != nil {
		return c.Blame("gate.function.metric", fmt.Errorf("metric: %w", err))
	}
	return nil
}
