package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// indentation returns the blanks and list marks that a line begins with.
func indentation(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t-"))] }

// readTabbed reads text that YAML refuses for its tabs, as editors show it. A
// tab has no one width, so all the widths at which the text is valid must agree.
func (p places) readTabbed(src *source, key string, t reflect.Type, refusal error) (any, error) {
	first := slices.IndexFunc(src.lines, func(line string) bool { return strings.Contains(indentation(line), "\t") })
	if first < 0 {
		return nil, refusal
	}
	var values []any
	parses := false
	for _, width := range []int{8, 4, 2} {
		spaced := src.withTabStops(width)
		root, err := spaced.parse()
		if err != nil {
			if !parses {
				refusal = fmt.Errorf("%w\nthe file is indented with tabs, and is not valid at a width of 2, 4 or 8", err)
			}
			continue
		} else if root == nil {
			return nil, nil
		}
		parses = true
		found := places{}
		value, err := (&checker{source: spaced, places: found}).value(root, key, t)
		if err != nil {
			refusal = err
			continue
		}
		values = append(values, value)
		for key, at := range found {
			found[key] = place{src, at.line, src.columnOf(spaced, at)}
		}
		maps.Copy(p, found)
	}
	switch {
	case len(values) == 0:
		return nil, refusal
	case slices.ContainsFunc(values, func(other any) bool { return !reflect.DeepEqual(other, values[0]) }):
		return nil, place{src, first + 1, 0}.blame(errors.New("tabs and spaces are mixed, and the meaning depends on the width of a tab; indent with spaces"))
	}
	return values[0], nil
}

// withTabStops returns the source with the tabs of its indentation made spaces.
func (s *source) withTabStops(width int) *source {
	spaced := &source{s.name, make([]string, len(s.lines))}
	for i, line := range s.lines {
		var indent []byte
		for _, c := range []byte(indentation(line)) {
			if c == '\t' {
				indent = append(indent, strings.Repeat(" ", width-len(indent)%width)...)
			} else {
				indent = append(indent, c)
			}
		}
		spaced.lines[i] = string(indent) + line[len(indentation(line)):]
	}
	return spaced
}

// columnOf returns the column in s of a place in its copy with spaces.
func (s *source) columnOf(spaced *source, at place) int {
	if at.line < 1 || at.line > len(s.lines) {
		return at.column
	}
	return max(1, at.column-len(spaced.lines[at.line-1])+len(s.lines[at.line-1]))
}
