// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns `; did you mean "x"?`, to end a message with, or "" if no candidate is near.
func Hint(name string, candidates []string) string {
	nearest := Nearest(name, candidates)
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

// Nearest returns the candidate that takes the fewest edits to reach from name, ignoring case.
// Of equals it returns the first. It returns "" if each takes more edits than a slip would
// explain: one for every three letters, and three at most.
func Nearest(name string, candidates []string) string {
	const mostEdits = 3
	const longest = 1024 // the cost grows with the name, which may be any input
	if len(name) > longest {
		return ""
	}
	best, least := "", mostEdits+1
	for _, candidate := range candidates {
		edits := distance(strings.ToLower(name), strings.ToLower(candidate))
		if edits < least && 3*edits <= max(len(name), len(candidate)) {
			best, least = candidate, edits
		}
	}
	return best
}

// distance is Levenshtein's, except that to swap two neighbours is one edit.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits != 2 {
		return edits
	}
	for i := 1; i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return 1
		}
	}
	return edits
}
