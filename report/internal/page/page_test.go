package page

import (
	"strings"
	"testing"
)

func TestMarkdownKeepsTextAsText(t *testing.T) {
	var p Page
	p.Title("<img> @team #1 [a](http://b)\n# c")
	p.Table(Table{Heading: "h", Columns: []Column{{"name", Name}, {"empty", Number}}, Rows: [][]string{{"`a`", ""}, {`a\|<b>`, ""}}})
	p.Listing("yaml", "```")
	want := "### &lt;img&gt; @<!---->team \\#<!---->1 \\[a\\](http:<!---->//b)\\\\n\\#<!----> c\n\n" +
		"**h**\n\n| name |\n|---|\n| `` `a` `` |\n| a\\\\\\|&lt;b&gt; |\n\n````yaml\n```\n````\n"
	if got := p.Markdown(10); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	table := Table{Heading: "h", Columns: []Column{{"name", Prose}}}
	for range 5000 {
		table.Rows = append(table.Rows, []string{strings.Repeat("<", 1000)})
	}
	for ranked, ending := range map[bool]string{true: "end\n", false: "has it all.\n"} {
		var p Page
		p.Title("verdict")
		table.Ranked = ranked
		p.Table(table)
		p.Paragraph("end")
		if got := p.Markdown(5000); len(got) > CommentBytes || !strings.HasPrefix(got, "### verdict") || !strings.HasSuffix(got, ending) {
			t.Errorf("ranked %v: %d bytes, ending in %q", ranked, len(got), got[len(got)-20:])
		}
	}
}
