package optlog

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A Change is a run of a pass that changed one function.
type Change struct {
	Pass string
	IR   string   // as opt printed it: for a loop pass, only the loop
	Idle []string // the passes that ran since the change before, and changed nothing
}

var (
	banner = regexp.MustCompile(`^\*\*\* IR (?:Dump|Deleted) After (.+?) on (.*?)( omitted because no change| filtered out)? \*\*\*$`)
	// What may differ between two prints of the same code, since it is numbered across the module.
	incidental = regexp.MustCompile(`(?m)[ \t]*;.*$|![0-9]+|#[0-9]+`)
)

// Changes reads the log of -print-changed -filter-print-funcs=function. The
// last change is the end of the log: it has no Pass, and only says what was idle.
func Changes(log io.Reader, function string) ([]Change, error) {
	var changes []Change
	var next Change
	var text strings.Builder
	settle := func() {
		if next.Pass != "" {
			next.IR = strings.TrimSpace(text.String())
			if len(changes) > 0 && sameIR(changes[len(changes)-1], next) {
				next = Change{Idle: append(next.Idle, next.Pass)}
			} else {
				changes, next = append(changes, next), Change{}
			}
		}
		text.Reset()
	}
	for lines := bufio.NewReader(log); ; {
		line, err := lines.ReadString('\n')
		if strings.HasPrefix(line, "*** IR ") {
			settle()
			switch match := banner.FindStringSubmatch(strings.TrimRight(line, "\r\n")); {
			case match == nil || !concerns(match[2], function):
			case match[3] == "":
				next.Pass = match[1]
			default:
				next.Idle = append(next.Idle, match[1])
			}
		} else if next.Pass != "" {
			text.WriteString(line)
		}
		if errors.Is(err, io.EOF) {
			settle()
			return append(changes, next), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// concerns reports whether a function is, holds or is part of what a pass ran on.
func concerns(unit, function string) bool {
	if members, isSCC := strings.CutPrefix(unit, "("); isSCC && strings.Contains(", "+strings.TrimSuffix(members, ")")+", ", ", "+function+", ") {
		return true
	}
	return unit == function || unit == "[module]" || strings.HasSuffix(unit, " in function "+function)
}

func sameIR(a, b Change) bool {
	return slices.Equal(strings.Fields(incidental.ReplaceAllString(a.IR, "")), strings.Fields(incidental.ReplaceAllString(b.IR, "")))
}

// Diverge returns the pass that is to blame for the first changes of two logs
// that differ, or "" if the function went the same way in both.
func Diverge(base, head []Change) (pass string) {
	for i := range min(len(base), len(head)) {
		b, h := base[i], head[i]
		switch {
		case (b.Pass == "") == (h.Pass == "") && sameIR(b, h):
			continue
		case b.Pass == h.Pass || b.Pass == "":
			return h.Pass
		case h.Pass == "" || comesFirst(base[i:], head[i:]):
			return b.Pass
		}
		return h.Pass
	}
	return ""
}

// comesFirst reports whether, of two next changes by different passes, base's
// comes before head's in the order of the passes.
func comesFirst(base, head []Change) bool {
	b, h := base[0], head[0]
	headPassedIt := occurrences(h.Idle, b.Pass) > occurrences(b.Idle, b.Pass)
	basePassedIt := occurrences(b.Idle, h.Pass) > occurrences(h.Idle, h.Pass)
	if headPassedIt != basePassedIt {
		return headPassedIt
	}
	// The pipelines differ: blame the pass that the other side lacks.
	headLacksIt := runs(head, b.Pass) < runs(base, b.Pass)
	baseLacksIt := runs(base, h.Pass) < runs(head, h.Pass)
	if headLacksIt != baseLacksIt {
		return headLacksIt
	}
	return len(b.Idle) < len(h.Idle)
}

func runs(changes []Change, pass string) (n int) {
	for _, c := range changes {
		if n += occurrences(c.Idle, pass); c.Pass == pass {
			n++
		}
	}
	return n
}

func occurrences(passes []string, pass string) (n int) {
	for _, p := range passes {
		if p == pass {
			n++
		}
	}
	return n
}
