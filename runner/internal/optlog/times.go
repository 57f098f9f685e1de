// Package optlog reads what LLVM's opt reports about its own passes.
package optlog

import (
	"regexp"
	"strings"
	"time"
)

// A Time is what one pass or analysis took over a module.
type Time struct {
	Pass string
	Wall time.Duration
}

// The wall clock is the last column with a percentage. Counts of memory and instructions may follow it.
var timeRow = regexp.MustCompile(`^.*\s(\d+\.\d+) \(\s*[\d.]+%\)\s+(?:-?\d+\s+)*(\S.*)$`)

// Times reads the reports of -time-passes. LLVM takes the time of an analysis
// out of the pass that asked for it, so both are listed.
func Times(report string) (times []Time) {
	wanted := false
	for line := range strings.Lines(report) {
		line = strings.TrimRight(line, "\r\n")
		if strings.Contains(line, "execution timing report") {
			wanted = true
		} else if strings.HasSuffix(line, "  Total") {
			wanted = false
		} else if match := timeRow.FindStringSubmatch(line); wanted && match != nil {
			if wall, err := time.ParseDuration(match[1] + "s"); err == nil {
				times = append(times, Time{match[2], wall})
			}
		}
	}
	return times
}
