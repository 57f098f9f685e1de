// Package page holds a short document that prints as plain text or as Markdown.
//
// All that goes into it is plain text. Only the printing adds markup, and it
// escapes everything, so no caller has to remember which strings came from users.
package page

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/report/internal/text"
)

// A Page is a sequence of blocks, the most important first.
type Page struct{ blocks []block }

type block interface {
	text(rows int) string
	markdown(rows int) string
}

// Title adds the sentence that sums up the page.
func (p *Page) Title(s string) { p.blocks = append(p.blocks, title(s)) }

// Paragraph adds lines of prose. It adds nothing for none.
func (p *Page) Paragraph(lines ...string) {
	if len(lines) > 0 {
		p.blocks = append(p.blocks, paragraph(lines))
	}
}

// Listing adds text that is to be copied as it is.
func (p *Page) Listing(language, code string) { p.blocks = append(p.blocks, listing{language, code}) }

// Table adds a table, unless it has no rows.
func (p *Page) Table(t Table) {
	if len(t.Rows) > 0 {
		p.blocks = append(p.blocks, t)
	}
}

// Text prints the page for a terminal. A ranked table shows at most rows rows.
func (p *Page) Text(rows int) string {
	var parts []string
	for _, b := range p.blocks {
		parts = append(parts, b.text(rows))
	}
	return strings.Join(parts, "\n")
}

// CommentBytes keeps Markdown under GitHub's 65,535 characters for a comment,
// with room for a workflow to add a link.
const CommentBytes = 60_000

// Markdown is like Text, but shortens tables, and at last leaves out blocks, to fit in [CommentBytes].
func (p *Page) Markdown(rows int) string {
	const cut = "\nThe rest does not fit in a comment; `--format json` has it all.\n"
	for ; ; rows /= 2 {
		var parts []string
		size := len(cut)
		for _, b := range p.blocks {
			part := b.markdown(rows)
			if size += len(part) + 1; size > CommentBytes {
				break
			}
			parts = append(parts, part)
		}
		if len(parts) == len(p.blocks) {
			return strings.Join(parts, "\n")
		} else if rows <= 1 {
			return strings.Join(parts, "\n") + cut
		}
	}
}

type title string

func (t title) text(int) string     { return text.Clean(string(t)) + "\n" }
func (t title) markdown(int) string { return "### " + escape(string(t)) + "\n" }

type paragraph []string

func (p paragraph) text(int) string {
	var out strings.Builder
	for _, line := range p {
		fmt.Fprintln(&out, text.Clean(line))
	}
	return out.String()
}

func (p paragraph) markdown(int) string {
	if len(p) == 1 {
		return escape(p[0]) + "\n"
	}
	var out strings.Builder
	for _, line := range p {
		fmt.Fprintln(&out, "-", escape(line))
	}
	return out.String()
}

type listing struct{ language, code string }

func (l listing) text(int) string { return text.Lines(l.code) + "\n" }

func (l listing) markdown(int) string {
	marks := fence(l.code, 3)
	return marks + l.language + "\n" + text.Lines(l.code) + "\n" + marks + "\n"
}

// The comments keep GitHub from reading a mention, a reference or a link.
var escaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@<!---->", "#", `\#<!---->`, "://", ":<!---->//", "www.", "www<!---->.",
)

func escape(s string) string { return escaper.Replace(text.Clean(s)) }

// fence returns a run of backticks that s does not hold.
func fence(s string, least int) string {
	run := 0
	for _, c := range []byte(s) {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
