package page

import (
	"fmt"
	"strings"

	"github.com/optbench/optbench/report/internal/text"
)

// Examples are a ranked list, in which each item has a few lines of a diff.
type Examples struct {
	Heading string
	Items   []Example
}

// An Example is a change, how much of it there is, and one place that has it.
type Example struct {
	Title, Extent   string
	Function, Place string // a symbol, and where that is
	Diff            []string
}

// Examples adds a list, unless it is empty.
func (p *Page) Examples(e Examples) {
	if len(e.Items) > 0 {
		p.blocks = append(p.blocks, e)
	}
}

func (e Examples) shown(limit int) (items []Example, more string) {
	if len(e.Items) <= limit {
		return e.Items, ""
	}
	return e.Items[:limit], fmt.Sprintf("and %s more", text.Count(int64(len(e.Items)-limit)))
}

func (e Examples) text(limit int) string {
	var out strings.Builder
	fmt.Fprintln(&out, text.Clean(e.Heading))
	items, more := e.shown(limit)
	for i, item := range items {
		fmt.Fprintf(&out, "%3d. %s (%s)\n", i+1, text.Clip(item.Title, cellCharacters), text.Clean(item.Extent))
		fmt.Fprintf(&out, "     as in %s of %s\n", text.Name(item.Function, nameCharacters), text.Clean(item.Place))
		for _, line := range item.Diff {
			fmt.Fprintf(&out, "       %s\n", text.Clean(line))
		}
	}
	if more != "" {
		fmt.Fprintf(&out, "  %s\n", more)
	}
	return out.String()
}

func (e Examples) markdown(limit int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "**%s**\n", escape(e.Heading))
	items, more := e.shown(limit)
	for i, item := range items {
		title := Name.markdown(text.Clip(item.Title, cellCharacters))
		function := Name.markdown(text.Name(item.Function, nameCharacters))
		fmt.Fprintf(&out, "\n**%d.** %s (%s), as in %s of %s\n", i+1, title, escape(item.Extent), function, escape(item.Place))
		if len(item.Diff) > 0 {
			out.WriteString("\n" + listing{"diff", strings.Join(item.Diff, "\n")}.markdown(limit))
		}
	}
	if more != "" {
		fmt.Fprintf(&out, "\n%s\n", more)
	}
	return out.String()
}
