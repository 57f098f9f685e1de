package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/optbench/optbench/internal/visible"
)

// A source is the text of the file, or of one variable.
type source struct {
	name   string
	lines  []string     // with spaces for the tabs that indented them
	tabbed map[int]bool // the lines that had such tabs, counting from 1
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

func newSource(name, text string) *source {
	s := &source{name: name, lines: lineEnd.Split(text, -1), tabbed: map[int]bool{}}
	for i, line := range s.lines {
		expanded := expandTabs(line)
		if expanded != line && strings.TrimSpace(line) != "" {
			s.tabbed[i+1] = true
		}
		s.lines[i] = expanded
	}
	return s
}

// A place is a position in a source. A line or column of 0 is unknown.
type place struct {
	source       *source
	line, column int
}

// places holds where each key was written, by its path. The root is "".
type places map[string]place

// find returns the place of a key, or else of the nearest that encloses it.
func (p places) find(key string) place {
	for key != "" {
		if at, ok := p[key]; ok {
			return at
		}
		key = key[:max(0, strings.LastIndexAny(key, ".["))]
	}
	return p[""]
}

// blame prefixes cause with the place, and follows it with the line and a caret.
func (p place) blame(cause error) error {
	const widest = 200
	if p.source == nil { // the config was made by a program
		return cause
	}
	if p.line < 1 || p.line > len(p.source.lines) {
		return fmt.Errorf("%s: %w", p.source.name, cause)
	}
	if p.source.tabbed[p.line] {
		cause = fmt.Errorf("%w (%s)", cause, tabAdvice)
	}
	line := []rune(visible.Mask(p.source.lines[p.line-1]))
	if p.column < 1 {
		return fmt.Errorf("%s:%d: %w\n%s", p.source.name, p.line, cause, string(line[:min(len(line), widest)]))
	}
	caret := min(p.column-1, len(line))
	from := max(0, caret-widest/2)
	return fmt.Errorf("%s:%d:%d: %w\n%s\n%s^", p.source.name, p.line, p.column, cause,
		string(line[from:min(len(line), from+widest)]), strings.Repeat(" ", caret-from))
}
