package optlog

import (
	"regexp"
	"strings"
)

var (
	runningPass = regexp.MustCompile(`(?m)^\d+\.\s+Running pass (?:"([^"\n]*)"|'([^'\n]*)').*$`)
	// The legacy pass manager, which llc has, writes '@name'.
	onFunction = regexp.MustCompile(` on function (?:"(.*)"|'@(.*)')$`)
)

// Crashed returns the innermost pass in LLVM's stack dump, without its options, and the innermost function. Either may be "".
// The dump stops at the manager round a pass on a loop or a cycle of calls, which is no pass to blame.
func Crashed(stderr string) (pass, function string) {
	for _, match := range runningPass.FindAllStringSubmatch(stderr, -1) {
		pass, _, _ = strings.Cut(match[1]+match[2], "<")
		if strings.Contains(match[1], "(") {
			pass = ""
		}
		if on := onFunction.FindStringSubmatch(match[0]); on != nil {
			function = on[1] + on[2]
		}
	}
	return pass, function
}

var (
	startedPass = regexp.MustCompile(`^\s*Running pass: (.+?) on (.*?)(?: \(\d+ (?:instruction|node)s?\))?\s*$`)
	ofLoop      = regexp.MustCompile(`^loop .* in function (.*)$`)
)

// LastStarted returns the last pass in the log of -debug-pass-manager, and what it ran on: the function, if that is one or is within one.
func LastStarted(stderr string) (pass, unit string) {
	for line := range strings.Lines(stderr) {
		if match := startedPass.FindStringSubmatch(line); match != nil && !isManager(match[1]) {
			pass, unit = match[1], match[2]
		}
	}
	if match := ofLoop.FindStringSubmatch(unit); match != nil {
		return pass, match[1]
	}
	if members, isCycle := strings.CutPrefix(unit, "("); isCycle {
		return pass, strings.TrimSuffix(members, ")")
	}
	return pass, unit
}

// Cause returns the first line of a failure, less the plea with which LLVM opens every stack dump.
func Cause(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	first, _, _ = strings.Cut(first, ": PLEASE submit a bug report")
	return first
}
