// Package crash shortens what the Go runtime prints for a panic or a fatal error.
package crash

import (
	"slices"
	"strings"
)

const (
	maxFrames = 8
	maxTail   = 2000
)

// Frames returns the first frames of a stack trace, one a line, without those
// of the runtime. It drops addresses, so equal crashes give equal text.
func Frames(trace string) string {
	var frames []string
	lines := strings.Split(trace, "\n")
	for i := 1; i < len(lines) && len(frames) < maxFrames; i++ {
		call := lines[i-1]
		place, indented := strings.CutPrefix(lines[i], "\t")
		arguments := strings.LastIndexByte(call, '(')
		if !indented || arguments < 0 || !strings.Contains(place, ".go:") {
			continue
		}
		name := call[strings.LastIndexByte(call[:arguments], '/')+1 : arguments]
		if strings.HasPrefix(call, "runtime.") || strings.HasPrefix(call, "runtime/") || name == "panic" {
			continue
		}
		if strings.HasPrefix(name, "passes.(*Driver).") {
			if len(frames) > 0 {
				break // the rest is the same for every crash
			}
			continue
		}
		place, _, _ = strings.Cut(place, " +0x")
		frames = append(frames, "\n  "+name+" at "+place)
	}
	return strings.Join(slices.Compact(frames), "")
}

// Describe returns why a process died, from how it ended and its last output.
func Describe(ending, output string) string {
	output = "\n" + output
	at := max(strings.LastIndex(output, "\nfatal error: "), strings.LastIndex(output, "\npanic: "))
	if at >= 0 {
		cause, trace, _ := strings.Cut(output[at+1:], "\n")
		return cause + Frames(trace)
	}
	tail := strings.TrimSpace(output[max(0, len(output)-maxTail):])
	return strings.TrimSpace("the worker ended with " + ending + "\n" + strings.ToValidUTF8(tail, "?"))
}
