package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/changes"
	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Changes are the kinds of change in some functions. A function counts once for each pipeline.
type Changes struct {
	Kinds    []*changes.Kind
	Movers   []Mover // which the kinds refer to by position
	Grouped  int64   // those of them that count towards the totals, and have a diff
	Unlisted int64   // those that count, and have none
}

// FindChanges groups the diffs of all listed functions, for [Comparison.Page] and [Comparison.Data] to show.
func (c *Comparison) FindChanges(ctx context.Context, db *store.Store) (err error) {
	movers := slices.DeleteFunc(c.Movers(), func(m Mover) bool { return m.series == nil })
	// Neighbours in a module are neighbours in the store.
	slices.SortStableFunc(movers, func(a, b Mover) int { return cmp.Compare(a.Module, b.Module) })
	c.Changes, err = GroupDiffs(ctx, db, movers, func(int, Diff) error { return nil })
	return err
}

// GroupDiffs is [EachDiff], and also finds the kinds of change.
func GroupDiffs(ctx context.Context, db *store.Store, movers []Mover, visit func(i int, d Diff) error) (Changes, error) {
	found := Changes{Movers: movers}
	var tally changes.Tally
	err := EachDiff(ctx, db, movers, func(i int, d Diff) error {
		switch {
		case movers[i].series == nil: // set apart, so its diff is not the compiler's doing alone
		case d.Stored:
			tally.Add(i, d.Diff)
			found.Grouped++
		default:
			found.Unlisted++
		}
		return visit(i, d)
	})
	found.Kinds = tally.Kinds()
	return found, err
}

// Heading says how many kinds there are, and in how many functions.
func (c Changes) Heading() string {
	heading := fmt.Sprintf("Kinds of change (%s, in %s", text.Count(int64(len(c.Kinds))), text.Plural(c.Grouped, "function"))
	if c.Unlisted > 0 {
		heading += "; " + text.Count(c.Unlisted) + " more without a listing"
	}
	return heading + ")"
}

// Extent spells how much of a kind there is.
func (Changes) Extent(k *changes.Kind) string {
	parts := []string{text.Plural(int64(len(k.Functions)), "function")}
	if k.Places > int64(len(k.Functions)) {
		parts = append(parts, text.Plural(k.Places, "place"))
	}
	switch {
	case k.Instructions > 0:
		parts = append(parts, "+"+text.Plural(k.Instructions, "instruction"))
	case k.Instructions < 0:
		parts = append(parts, "-"+text.Plural(-k.Instructions, "instruction"))
	default:
		parts = append(parts, "as many instructions")
	}
	return strings.Join(parts, ", ")
}

func (c Changes) examples() page.Examples {
	list := page.Examples{Heading: c.Heading()}
	for _, k := range c.Kinds {
		m := c.Movers[k.Example.Function]
		lines := irdiff.Unified(k.Example.Abridged())
		if k.Example.More > 0 {
			lines = append(lines, "… "+text.Plural(int64(k.Example.More), "more line"))
		}
		list.Items = append(list.Items, page.Example{
			Title: k.Title, Extent: c.Extent(k), Function: m.Name, Place: text.Clip(m.Module, 100) + ", " + m.Series.Name(), Diff: lines,
		})
	}
	return list
}

type changeData struct {
	Title        string      `json:"title"`
	Functions    int         `json:"functions"`
	Places       int64       `json:"places"`
	Instructions int64       `json:"instructions"`
	Mixed        bool        `json:"mixed"`
	Example      exampleData `json:"example"`
}

type exampleData struct {
	Workload string   `json:"workload"`
	Pipeline string   `json:"pipeline"`
	Module   string   `json:"module"`
	Function string   `json:"function"`
	Diff     []string `json:"diff"`
}

func (c Changes) data() []changeData {
	all := []changeData{}
	for _, k := range c.Kinds {
		m := c.Movers[k.Example.Function]
		diff := append([]string{}, irdiff.Unified(k.Example.Rows)...)
		example := exampleData{m.Series.Head.Workload, m.Series.Head.Pipeline, m.Module, m.Name, diff}
		all = append(all, changeData{k.Title, len(k.Functions), k.Places, k.Instructions, k.Mixed, example})
	}
	return all
}
