package optlog

import (
	"regexp"
	"strings"
)

var (
	runningPass = regexp.MustCompile(`(?m)^\d+\.\s+Running pass ["']([^"'<\n]+).*$`)
	// The legacy pass manager, which llc has, writes '@name'.
	onFunction = regexp.MustCompile(` on function (?:"(.*)"|'@(.*)')$`)
)

// Crashed returns the innermost pass in LLVM's stack dump, without its options, and the innermost function. Either may be "".
func Crashed(stderr string) (pass, function string) {
	for _, match := range runningPass.FindAllStringSubmatch(stderr, -1) {
		pass = match[1]
		if on := onFunction.FindStringSubmatch(match[0]); on != nil {
			function = on[1] + on[2]
		}
	}
	return pass, function
}

// Cause returns the first line of a failure, less the plea with which LLVM opens every stack dump.
func Cause(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	first, _, _ = strings.Cut(first, ": PLEASE submit a bug report")
	return first
}
