// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that takes the fewest edits to reach from
// name, ignoring case. Of equals it returns the first, and of none, "".
func Nearest(name string, candidates []string) string {
	const longest = 256 // the cost grows with the name, which may be any input
	name = name[:min(len(name), longest)]
	best, least := "", 0
	for _, candidate := range candidates {
		edits := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if best == "" || edits < least {
			best, least = candidate, edits
		}
	}
	return best
}
