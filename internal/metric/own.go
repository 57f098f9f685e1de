package metric

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// reserved are the words that stand beside keys in the gate's checks and in accepted regressions.
var reserved = []Key{"function", "failure", "input", "verdict"}

// CheckReportable says why a compiler cannot report a count of one function under this key, if it cannot.
func (k Key) CheckReportable() error {
	const longest = 100
	m := k.Metric()
	switch {
	case k == "" || strings.TrimSpace(string(k)) != string(k):
		return errors.New("the name of a metric cannot be empty, or begin or end with a space")
	case len(k) > longest:
		return fmt.Errorf("the name of a metric has at most %d bytes", longest)
	case strings.ContainsFunc(string(k), unicode.IsControl):
		return fmt.Errorf("the name %q holds a control character", k)
	case slices.Contains(reserved, k):
		return fmt.Errorf("%q cannot name a metric, since the gate uses that word", k)
	case !m.Static():
		return fmt.Errorf("optbench measures %s itself; give the metric another name", k)
	}
	return nil
}
