// Package optlog reads what LLVM's opt reports about its own passes.
package optlog

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// A Time is what one pass or analysis took over a module.
type Time struct {
	Pass string
	CPU  time.Duration
}

// The last column with a percentage is the wall clock. The one before it is user and system time
// together, unless all of that was too little to measure. Counts of memory and instructions may follow.
var timeRow = regexp.MustCompile(`^.*?(?:\s(\d+\.\d+) \(\s*[\d.]+%\)\s*)?\s(\d+\.\d+) \(\s*[\d.]+%\)\s+(?:-?\d+\s+)*([^\s\d].*)$`)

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
		} else if match := timeRow.FindStringSubmatch(line); wanted && match != nil && !isManager(match[3]) {
			if cpu, err := time.ParseDuration(cmp.Or(match[1], "0") + "s"); err == nil {
				times = append(times, Time{match[3], cpu})
			}
		}
	}
	return times
}

// A pass has a method run, and so has the model that a pass manager wraps it in. Either may be inlined or stripped.
var (
	runMethod = regexp.MustCompile(`^(.*)::run\(llvm::(?:Module|Function|Loop|LoopNest|LazyCallGraph::SCC)&`)
	passModel = regexp.MustCompile(`^llvm::detail::PassModel<[^,]+, ([^,<]+)`)
	analysis  = regexp.MustCompile(`Analysis|AA$|AAManager|Proxy`)
)

// PassOfSymbol returns the pass that a demangled function runs, or "". The cost of an analysis is in the pass that asked for it.
func PassOfSymbol(symbol string) string {
	method := runMethod.FindStringSubmatch(symbol)
	if method == nil {
		return ""
	}
	class, _, _ := strings.Cut(method[1], "<")
	if model := passModel.FindStringSubmatch(symbol); model != nil {
		class = model[1]
	}
	class = class[strings.LastIndex(class, ":")+1:]
	if isManager(class) || analysis.MatchString(class) {
		return ""
	}
	return class
}
