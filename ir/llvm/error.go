package llvm

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/visible"
)

// An Error is a fault in a file of IR.
type Error struct {
	File         string
	Line, Column int    // from 1; a column counts characters
	Source       string // the line
	Cause        string
}

// Error gives the place and the cause, then the line with a caret under it.
func (e *Error) Error() string {
	const reach = 80 // characters shown on each side of the fault
	line, column := []rune(e.Source), max(e.Column-1, 0)
	column = min(column, len(line))
	before, after := string(line[max(0, column-reach):column]), string(line[column:min(len(line), column+reach)])
	if column > reach {
		before = "..." + before
	}
	if column+reach < len(line) {
		after += "..."
	}
	return fmt.Sprintf("%s:%d:%d: %s\n%s\n%*s", visible.Mask(e.File), e.Line, e.Column, visible.Mask(e.Cause),
		visible.Mask(before+after), utf8.RuneCountInString(before)+1, "^")
}

// failAt abandons the parse; the exported functions turn that into an error.
func (s *scanner) failAt(offset int, format string, args ...any) {
	lineStart := strings.LastIndexByte(s.src[:offset], '\n') + 1
	line, _, _ := strings.Cut(s.src[lineStart:], "\n")
	panic(&Error{
		File:   s.name,
		Line:   strings.Count(s.src[:offset], "\n") + 1,
		Column: utf8.RuneCountInString(s.src[lineStart:offset]) + 1,
		Source: strings.Clone(strings.TrimSuffix(line, "\r")),
		Cause:  fmt.Sprintf(format, args...),
	})
}

func (s *scanner) fail(format string, args ...any) { s.failAt(s.start, format, args...) }

func (s *scanner) failExpected(what string) {
	if s.kind == tEOF {
		s.failAt(s.previous, "expected %s, but the file ends", what)
	}
	if strings.Contains(s.src[s.previous:s.start], "\n") && s.previous > 0 && s.src[s.previous-1] != '\n' {
		s.failAt(s.previous, "expected %s at the end of this line, or before '%.40s' on a later one", what, s.spelling())
	}
	s.fail("expected %s, found '%.40s'", what, s.spelling())
}

func (s *scanner) failOnCharacter(offset int) {
	r, _ := utf8.DecodeRuneInString(s.src[offset:])
	s.failAt(offset, "unexpected character %q", r)
}

func (s *scanner) spelling() string { return s.src[s.start:s.pos] }

// catch is deferred to turn an abandoned parse into an error.
func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *Error:
		*err = fault
	default:
		panic(fault)
	}
}
