// Package configs embeds the configs that ship with optbench, so that an
// installed program has them without a checkout.
package configs

import (
	_ "embed" // for go:embed
	"regexp"

	"github.com/optbench/optbench/internal/process"
)

// Default is the text of default.yaml.
//
//go:embed default.yaml
var Default string

var goWorkload = regexp.MustCompile(`(?m)^  (- name: .*)\n  (  go: .*)$`)

// Runnable returns [Default] as it can run on this machine. Where there is no Go to
// read packages from, their workload is commented out, and a warning says so.
func Runnable() (text, warning string) {
	if _, err := process.Find("", "go"); err == nil {
		return Default, ""
	}
	text = goWorkload.ReplaceAllString(Default, "  # $1\n  # $2")
	return text, "Go is not on PATH, so its standard library is left out, and only synthetic code is measured"
}
