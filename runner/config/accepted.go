package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"

	"github.com/optbench/optbench/internal/metric"
)

// DefaultAccepted is the file of accepted regressions, beside the config.
const DefaultAccepted = "accepted.yaml"

// AcceptedPath returns the absolute path of the file of accepted regressions, which need not exist.
func (c *Config) AcceptedPath() string {
	path := cmp.Or(c.Gate.Accepted, DefaultAccepted)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// An Acceptance lets a regression through the gate. A name that is left out matches any.
type Acceptance struct {
	Workload string   `json:"workload"`
	Pipeline string   `json:"pipeline"`
	Module   string   `json:"module"`
	Function string   `json:"function"`
	Metric   string   `json:"metric"`
	Ceiling  *Percent `json:"ceiling"`
	Reason   string   `json:"reason"`
	Expires  string   `json:"expires"` // the last day on which it holds, as 2006-01-02, in UTC
}

// ParseAccepted reads a list of accepted regressions, as strictly as a config.
func (c *Config) ParseAccepted(path string, data []byte) (accepted []Acceptance, err error) {
	const root = "accepted"
	at := places{}
	checked, err := at.read(path, data, root, reflect.TypeOf(accepted))
	if err != nil || checked == nil {
		return nil, err
	}
	settings := &mapstructure.DecoderConfig{Result: &accepted}
	strictly(settings)
	decoder, err := mapstructure.NewDecoder(settings)
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(checked); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, a := range accepted {
		if key, err := a.validate(c); err != nil {
			return nil, at.find(fmt.Sprintf("%s[%d].%s", root, i, key)).blame(err)
		}
	}
	return accepted, nil
}

func (a Acceptance) validate(c *Config) (key string, err error) {
	if err := oneOf(a.Metric, append(metricNames(anyMetric), "function", "failure")...); err != nil && !c.mayReport(metric.Key(a.Metric)) {
		return "metric", fmt.Errorf("metric: %w", err)
	}
	if _, err := time.Parse(time.DateOnly, a.Expires); a.Expires != "" && err != nil {
		return "expires", fmt.Errorf("%q is not a date, such as 2030-01-31", a.Expires)
	}
	switch {
	case strings.TrimSpace(a.Reason) == "":
		return "reason", errors.New("an accepted regression needs a reason: say why it is intended")
	case a.Metric == "failure" && a.Ceiling != nil:
		return "ceiling", errors.New("a failure has no ceiling")
	case a.Metric != "failure" && a.Ceiling == nil:
		return "ceiling", errors.New("an accepted regression needs a ceiling, such as 1.5%")
	case a.Metric != "failure" && a.Metric != "function" && a.Module+a.Function != "":
		return "metric", fmt.Errorf("%s is a total, and has no module or function; for one function, write metric: function", a.Metric)
	}
	return "", nil
}
