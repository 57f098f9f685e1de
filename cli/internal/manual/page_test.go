package manual_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A block is a fenced block of Markdown.
type block struct {
	language string
	text     string
	lead     string // the last line of prose before it
	line     int
}

func readBlocks(t *testing.T, path string) []block {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var blocks []block
	var open *block
	lead := ""
	for i, line := range strings.Split(string(text), "\n") {
		language, isFence := strings.CutPrefix(line, "```")
		switch {
		case isFence && open == nil:
			open = &block{language: language, lead: lead, line: i + 1}
		case isFence:
			blocks, open, lead = append(blocks, *open), nil, ""
		case open != nil:
			open.text += line + "\n"
		case line != "":
			lead = line
		}
	}
	if open != nil {
		t.Fatalf("%s:%d: the block is not closed", path, open.line)
	}
	return blocks
}

var fileLead = regexp.MustCompile("(Write|Change) `([^`]+)`:$")

// file returns what the prose before a block says to do with it, and to which file.
func (b block) file() (verb, name string) {
	match := fileLead.FindStringSubmatch(b.lead)
	if match == nil {
		return "", ""
	}
	return match[1], match[2]
}

// sides returns the text before and after a diff.
func (b block) sides() (before, after string) {
	for line := range strings.Lines(b.text) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	return before, after
}

var exitComment = regexp.MustCompile(`# exits (\d+)`)

// exitCode is the one that a command's comment gives, or else 0.
func exitCode(command string) int {
	match := exitComment.FindStringSubmatch(command)
	if match == nil {
		return 0
	}
	code, _ := strconv.Atoi(match[1]) // it is digits
	return code
}

// shows reports whether some output is what a page shows, where "..." stands for any
// text within a line, or on a line of its own for any lines. Runs of spaces count as one,
// since the width of a column depends on rows that are left out.
func shows(shown, output string) bool {
	pattern := `\A`
	for line := range strings.Lines(squeeze(shown)) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`)
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(squeeze(output))
}

func squeeze(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return lines.String()
}

func TestShows(t *testing.T) {
	const output = "first\n  a    1\n  b   22\nlast\n"
	for shown, want := range map[string]bool{
		output: true, "first\n...\n": true, "...\n  b 22\n...\n": true, "f...t\n...\nlast\n": true,
		"first\n": false, "first\nlast\n": false, "...\n  b 2\n...\n": false, "first...last\n": false, "...\nlast\n...\nfirst\n": false,
	} {
		if shows(shown, output) != want {
			t.Errorf("shows(%q) is %t", shown, !want)
		}
	}
}
