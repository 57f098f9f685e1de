package optlog

import "regexp"

var bisectedPass = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.+?) on `)

// Bisected returns the name of each run of a pass that -opt-bisect-limit counted, in order.
func Bisected(stderr string) (passes []string) {
	for _, match := range bisectedPass.FindAllStringSubmatch(stderr, -1) {
		passes = append(passes, match[1])
	}
	return passes
}
