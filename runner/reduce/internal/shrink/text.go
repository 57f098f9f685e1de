package shrink

import (
	"bytes"
	"regexp"
	"slices"
)

// A rule rewrites each match of a pattern, in the lines that begin with prefix.
type rule struct {
	prefix, pattern, with string
}

const (
	globalName = `@(?:"[^"]*"|[-\w$.]+)`
	parameter  = `(?:ptr|i\d+|half|float|double|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|%[\w.]+) %[-\w$.]+`
)

// coarseRules come before the edits of bodies, since they make each later test cheaper.
var coarseRules = []rule{
	{"", `^\s+(?:#dbg_|(?:tail )?call void @llvm\.dbg\.).*\n|,? !dbg !\d+|^!llvm\.dbg\.cu = .*\n`, ""},
	{"", `^(?:![a-zA-Z]|source_filename|module asm|@llvm\.).*\n`, ""},
	{"@", `^(` + globalName + `) = .*`, "$1 = external global i8"},
	{"define", ` (?:private|internal|available_externally|(?:linkonce|weak)(?:_odr)?)\b`, ""},
}

var fineRules = []rule{
	{"", `,? ![a-zA-Z][\w.]* !\d+`, ""},
	{"", ` #\d+`, ""},
	{"", `,? (?:align \d+|section "[^"]*"|comdat\b(?:\([^)]*\))?)| personality ptr ` + globalName, ""},
	{"", ` (?:dereferenceable(?:_or_null)?|range|captures|initializes|nofpclass|sret|byval)\((?:[^()]|\([^()]*\))*\)`, ""},
	{"", ` (?:dso_local|hidden|(?:local_)?unnamed_addr|fastcc|tail|noundef|nonnull|noalias|nocapture|readonly|readnone|writeonly|writable|` +
		`dead_on_unwind|dead_on_return|returned|zeroext|signext|nsw|nuw|exact|inbounds|disjoint|nneg|samesign|volatile)\b`, ""},
	{"attributes", ` (?:"[^"]*"(?:="[^"]*")?|[a-z_]+\b(?:\([^)]*\))?)`, ""},
	{"define", `, ` + parameter, ""},
	{"define", `\(` + parameter + `(?:, )?`, "("},
	{"target", `^.*\n`, ""},
}

func rewrites(rules []rule) (strategies []strategy) {
	for _, r := range rules {
		pattern := regexp.MustCompile(r.pattern)
		strategies = append(strategies, func(text []byte) (int, func(lo, hi int) []byte) {
			spans := r.find(pattern, text)
			return len(spans), func(lo, hi int) []byte { return replace(text, spans[lo:hi]) }
		})
	}
	return strategies
}

type span struct {
	from, to int
	with     []byte
}

func (r rule) find(pattern *regexp.Regexp, text []byte) (spans []span) {
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte(r.prefix)) {
			for _, match := range pattern.FindAllSubmatchIndex(line, -1) {
				spans = append(spans, span{offset + match[0], offset + match[1], pattern.Expand(nil, []byte(r.with), line, match)})
			}
		}
		offset += len(line)
	}
	return spans
}

func replace(text []byte, spans []span) (edited []byte) {
	done := 0
	for _, s := range spans {
		edited, done = append(append(edited, text[done:s.from]...), s.with...), s.to
	}
	return append(edited, text[done:]...)
}

// reference matches the name of a global, type, comdat, attribute group or
// numbered metadata. It matches strings too, so as to see no names inside them.
var reference = regexp.MustCompile(`[@%$](?:"[^"]*"|[-\w$.]+)|[!#]\d+|"[^"]*"`)

// prune removes the top-level lines that nothing needs: what is needed begins
// with the function definitions, and the lines that define no name.
func prune(text []byte) []byte {
	lines := slices.Collect(bytes.Lines(text))
	unneeded := map[string]int{}
	var needed []int
	for i, line := range lines {
		if name := definedName(line); name != "" {
			unneeded[name] = i
		} else {
			needed = append(needed, i)
		}
	}
	for next := 0; next < len(needed); next++ {
		line := lines[needed[next]]
		names := reference.FindAll(line, -1)
		if at := slices.IndexFunc(names, func(name []byte) bool { return name[0] == '@' }); at >= 0 && bytes.Contains(line, []byte(" comdat")) {
			names = append(names, slices.Concat([]byte("$"), names[at][1:])) // a comdat may go by the global's name
		}
		for _, name := range names {
			if i, ok := unneeded[string(name)]; ok {
				needed = append(needed, i)
				delete(unneeded, string(name))
			}
		}
	}
	slices.Sort(needed)
	var pruned []byte
	for _, i := range needed {
		if blank := len(lines[i]) == 1; !blank || len(pruned) > 0 && !bytes.HasSuffix(pruned, []byte("\n\n")) {
			pruned = append(pruned, lines[i]...)
		}
	}
	return append(bytes.TrimRight(pruned, "\n"), '\n')
}

func definedName(line []byte) string {
	if bytes.HasPrefix(line, []byte("declare ")) {
		for _, name := range reference.FindAll(line, -1) {
			if name[0] == '@' {
				return string(name)
			}
		}
	}
	line = bytes.TrimPrefix(line, []byte("attributes "))
	// A global of LLVM's own, such as the list of constructors, has meaning though nothing refers to it.
	if bytes.IndexByte([]byte("@%$!#"), line[0]) < 0 || bytes.HasPrefix(line, []byte("@llvm.")) {
		return ""
	}
	if at := reference.FindIndex(line); at != nil && at[0] == 0 && bytes.HasPrefix(line[at[1]:], []byte(" = ")) {
		return string(line[:at[1]])
	}
	return ""
}
