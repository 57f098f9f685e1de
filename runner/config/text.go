package config

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/optbench/optbench/internal/textfile"
)

// Limits, all far above real use.
const (
	maxBytes  = 1 << 20
	maxValues = 200_000 // with every alias expanded
)

// read checks YAML text against the type that it is to fill, notes where each
// value under key stands, and returns it in the plain form that viper takes.
func (p places) read(name string, data []byte, key string, t reflect.Type) (any, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: a config may have at most %d MiB", name, maxBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	src := newSource(name, string(text))
	p[key] = place{source: src}
	root, err := src.parse()
	if err != nil || root == nil {
		return nil, err
	}
	return (&checker{source: src, places: p}).value(root, key, t)
}

// parse returns the root of the one document, or nil if there is none.
func (s *source) parse() (*yaml.Node, error) {
	for i, line := range s.lines {
		if !utf8.ValidString(line) {
			return nil, place{s, i + 1, 0}.blame(errors.New("this line is neither UTF-8 nor UTF-16; save the file as UTF-8"))
		}
		if strings.ContainsRune(line, 0) {
			return nil, place{s, i + 1, 0}.blame(errors.New("this line has " + textfile.NULAdvice))
		}
	}
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(s.lines, "\n")))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, s.syntaxError(err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, place{s, document.Line, document.Column}.blame(errors.New("a config is one YAML document, and a second begins here"))
		default:
			root = document.Content[0]
		}
	}
}

// Text copied from a web page often has these.
const (
	noBreakSpace  = "\u00A0"
	noBreakAdvice = "this line has a no-break space (U+00A0), which YAML does not take for a space"
)

var yamlMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// syntaxError places an error of the YAML library, which gives at best a line near the fault.
func (s *source) syntaxError(err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	near, _ := strconv.Atoi(parts[1]) // 0 if there is none
	for i := max(near-2, 0); i < min(near+2, len(s.lines)); i++ {
		if before, _, found := strings.Cut(s.lines[i], noBreakSpace); found {
			return place{s, i + 1, utf8.RuneCountInString(before) + 1}.blame(errors.New(noBreakAdvice))
		}
		if strings.HasPrefix(s.lines[i], "```") {
			return place{s, i + 1, 1}.blame(errors.New("this is a Markdown fence, and not YAML"))
		}
	}
	cause := "invalid YAML at or just after this line: " + parts[2]
	if near == 0 {
		cause = "invalid YAML: " + parts[2]
	}
	if strings.Contains(cause, "alphabetic or numeric") || strings.Contains(cause, "unknown anchor") {
		cause += " (a pattern that begins with * needs quotes)"
	}
	// The library gives the line on which a block begins, which may be far above its misplaced line.
	for line := near + 1; line <= len(s.lines) && !s.tabbed[near]; line++ {
		if s.tabbed[line] {
			cause += fmt.Sprintf(" (line %d has a tab; %s)", line, tabAdvice)
			break
		}
	}
	return place{s, near, 0}.blame(errors.New(cause))
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
