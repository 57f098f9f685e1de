package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML forbids tabs in indentation, but people type them. Each is one level,
// which is as wide as the "- " of a list, so that keys line up under its first.
const (
	tabWidth  = 2
	tabAdvice = "a tab that indents counts as 2 spaces; indent with spaces to be sure"
)

// expandTabs returns a line with spaces for the tabs that it begins with, or
// that follow a dash there. A tab after a space may be part of a value, and stays.
func expandTabs(line string) string {
	rest := strings.TrimLeft(line, "\t-")
	var indent []byte
	for _, c := range []byte(line[:len(line)-len(rest)]) {
		if c != '\t' {
			indent = append(indent, c)
			continue
		}
		gap := tabWidth - len(indent)%tabWidth
		indent = append(indent, strings.Repeat(" ", gap)...)
	}
	return string(indent) + rest
}

// sameIndentation refuses a block of keys of which some are indented with tabs and
// others with spaces. An editor with wider tabs shows those at different depths.
func (c *checker) sameIndentation(mapping *yaml.Node) error {
	if mapping.Style == yaml.FlowStyle {
		return nil
	}
	tabbed, spaced := 0, 0 // the latest line of each kind
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		if c.source.tabbed[key.Line] {
			tabbed = key.Line
		} else if key.Line <= len(c.source.lines) && strings.HasPrefix(c.source.lines[key.Line-1], " ") {
			spaced = key.Line
		}
		if tabbed > 0 && spaced > 0 {
			return c.errorf(key, "line %d is indented with tabs, and line %d of the same block with spaces", tabbed, spaced)
		}
	}
	return nil
}
