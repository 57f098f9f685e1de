package optlog

import "regexp"

var runningPass = regexp.MustCompile(`(?m)^\d+\.\s+Running pass ["']([^"'<\n]+)`)

// CrashedPass returns the innermost pass in LLVM's stack dump, without its options, or "".
func CrashedPass(stderr string) string {
	matches := runningPass.FindAllStringSubmatch(stderr, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}
