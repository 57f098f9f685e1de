package optlog

import (
	"strings"

	"github.com/optbench/optbench/internal/irtext"
)

// A dump is the IR that opt printed at one point: some functions, or one loop.
type dump struct {
	functions map[string]Body
	loop      Body
}

// A dumpReader takes the lines of a dump.
type dumpReader struct {
	wanted func(function string) bool
	listed bool

	dump
	function string // that is being read
	header   string
	inLoop   bool
	lines    []string
}

func (r *dumpReader) read(line string) {
	switch {
	case strings.HasPrefix(line, "define "):
		for token := range irtext.Tokens(line, "@") {
			if r.wanted(token.Name()) {
				r.function, r.header = token.Name(), line
			}
			break
		}
	case line == "}" && r.header != "":
		if r.functions == nil {
			r.functions = map[string]Body{}
		}
		r.functions[r.function] = newBody(r.header, r.lines, r.listed)
		r.header, r.lines = "", r.lines[:0]
	case line == "; Preheader:" || line == "; Loop:":
		r.inLoop = true
	case r.header != "" || r.inLoop:
		r.lines = append(r.lines, line)
	}
}

// take ends a dump.
func (r *dumpReader) take() dump {
	d := r.dump
	if r.inLoop {
		d.loop = newBody("", r.lines, false)
	}
	*r = dumpReader{wanted: r.wanted, listed: r.listed, lines: r.lines[:0]}
	return d
}

// Bodies returns the wanted functions of a module's text, by name. They have listings if they are listed.
func Bodies(module string, wanted func(function string) bool, listed bool) map[string]Body {
	r := dumpReader{wanted: wanted, listed: listed}
	for line := range strings.Lines(module) {
		r.read(strings.TrimRight(line, "\r\n"))
	}
	return r.take().functions
}
