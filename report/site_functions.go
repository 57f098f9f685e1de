package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A functionPage is what a click on a function opens.
type functionPage struct {
	compare.Mover
	Diff    diffView
	Note    string          // why there is no diff
	Failure compare.Failure // unless it is none, or only part of one
}

// Failing reports whether it newly fails, or lost its size.
func (p functionPage) Failing() bool {
	return p.Kind == compare.NewlyFailing || p.Kind == compare.LostSize
}

// Message says why.
func (p functionPage) Message() string { return cmp.Or(p.Failure.Log, p.Head.Message, p.Head.NoSize) }

// writeFunctions compares the listings of the functions in the table, for their pages and for the kinds of change.
func (s *site) writeFunctions(ctx context.Context, c comparison, page *comparisonPage, movers []compare.Mover) error {
	failures, err := loadFailures(ctx, s.db, page.Comparison)
	if err != nil {
		return err
	}
	files, err := s.newFunctionFiles(c)
	if err != nil {
		return err
	}
	chosen := chooseDiffs(movers, c.limits)
	page.Sampled = int64(len(chosen)) < page.Table.Differing
	page.Changes, err = compare.GroupDiffs(ctx, s.db, chosen, func(i int, d compare.Diff) (err error) {
		if files.full() {
			return nil
		}
		p := functionPage{Mover: chosen[i], Diff: diffView{irdiff.Fold(d.Rows, diffContext)}, Failure: failures[chosen[i].Head]}
		if len(p.Diff.Rows) == 0 {
			p.Note = p.WhyNoDiff(d)
		}
		if p.Pass == "" {
			function := *p.Function // a copy, so that the table of passes does not depend on which have a page
			if _, err := p.Series.Diverge(ctx, s.db, &function); err != nil {
				return err
			}
			p.Function = &function
		}
		at := page.Table.rowOf[chosen[i].Function]
		row := &page.Table.Rows[at]
		row.Pass = text.Clean(p.Pass)
		row.File, err = files.add(at, p)
		return err
	})
	if err != nil {
		return err
	}
	page.Table.noteChanges(page.Changes.Kinds, chosen)
	return files.flush()
}

// chooseDiffs returns the functions whose listings are compared, in the order in which they get room for a page.
func chooseDiffs(movers []compare.Mover, l limits) []compare.Mover {
	movers = slices.Clone(movers)
	if l.DiffBytes == 0 && len(movers) <= l.Diffs {
		// All get one, and neighbours in a module are neighbours in the store.
		slices.SortStableFunc(movers, func(a, b compare.Mover) int { return cmp.Compare(a.Module, b.Module) })
		return movers
	}
	// The kinds take turns, so that regressions cannot have all the room.
	turns, taken := map[*compare.Function]int{}, map[compare.Kind]int{}
	for _, m := range movers {
		turns[m.Function] = taken[m.Kind]
		taken[m.Kind]++
	}
	slices.SortStableFunc(movers, func(a, b compare.Mover) int { return cmp.Compare(turns[a.Function], turns[b.Function]) })
	return movers[:min(len(movers), l.Diffs)]
}

func loadFailures(ctx context.Context, db *store.Store, c *compare.Comparison) (map[*store.Result]compare.Failure, error) {
	failures := map[*store.Result]compare.Failure{}
	for _, series := range c.Series {
		all := series.Failures()
		if err := compare.AddLogs(ctx, db, series.Head, all); err != nil {
			return nil, err
		}
		for _, f := range all {
			failures[f.Result] = f
		}
	}
	return failures, nil
}

// functionFiles packs pages into scripts, since a page that is opened from a file may load nothing else.
type functionFiles struct {
	site     *site
	folder   string
	stamp    string
	template *template.Template
	limit    int // bytes of all pages, or 0

	total   int
	written int            // files
	pages   map[int]string // of the next file, by row
	pending int            // their bytes
}

// fileBytes is small enough to load at once, and large enough to make few files.
const fileBytes = 512 << 10

func (s *site) newFunctionFiles(c comparison) (*functionFiles, error) {
	t, err := parseTemplate("function.html", "function.html")
	if err != nil {
		return nil, err
	}
	files := &functionFiles{site: s, folder: c.Folder(), stamp: c.stamp(), template: t, limit: c.limits.DiffBytes, pages: map[int]string{}}
	return files, os.MkdirAll(filepath.Join(s.dir, files.folder), 0o777)
}

// full reports whether too little room is left to try another page.
func (f *functionFiles) full() bool {
	const smallPage = 2000
	return f.limit > 0 && f.total+smallPage > f.limit
}

// add returns the number of the file that has the page, or 0 if there is no room for the whole of it.
func (f *functionFiles) add(row int, p functionPage) (file int, err error) {
	var html strings.Builder
	if err := f.template.Execute(&html, p); err != nil {
		return 0, err
	}
	if f.limit > 0 && f.total+html.Len() > f.limit {
		return 0, nil
	}
	f.pages[row] = html.String()
	f.total += html.Len()
	f.pending += html.Len()
	file = f.written + 1
	if f.pending >= fileBytes {
		err = f.flush()
	}
	return file, err
}

func (f *functionFiles) flush() error {
	if len(f.pages) == 0 {
		return nil
	}
	var script bytes.Buffer
	fmt.Fprintf(&script, "addFunctionPages(%q, ", f.stamp)
	encoder := json.NewEncoder(&script)
	encoder.SetEscapeHTML(false) // it is a file of its own, in which no tag can end anything
	if err := encoder.Encode(f.pages); err != nil {
		return err
	}
	script.WriteString(");\n")
	clear(f.pages)
	f.pending = 0
	f.written++
	return f.site.writeFile(fmt.Sprintf("%s/%d.js", f.folder, f.written), script.Bytes())
}
