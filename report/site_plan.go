package report

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// How many comparisons a site has, beside those of the latest run.
const (
	recentComparisons = 20
	changeComparisons = 40
)

// limits keep a comparison quick to open, and sixty of them small enough for a CI artifact.
type limits struct {
	Functions int // in the table
	Traced    int // functions of a series that grew, whose pass is looked for
	Diffs     int // functions whose listings are compared
	DiffBytes int // for all their pages; 0 for no limit
}

var (
	ample  = limits{Functions: 100_000, Traced: 100_000, Diffs: 100_000}
	modest = limits{Functions: 1500, Traced: 1000, Diffs: 100, DiffBytes: 200_000}
)

// A comparison is a page that is to be written.
type comparison struct {
	Name       string
	Base, Head store.Run
	options    compare.Options
	limits     limits

	findings [2]int64 // see [store.Store.Findings]
}

func comparisonName(base, head int64) string { return fmt.Sprintf("compare-%d-%d.html", base, head) }

// link returns the page that compares two runs, or "" if there is none.
func (s *site) link(base, head int64) string {
	if name := comparisonName(base, head); slices.ContainsFunc(s.comparisons, func(c comparison) bool { return c.Name == name }) {
		return name
	}
	return ""
}

// plain reports whether it compares two runs in the usual way.
func (c comparison) plain() bool { return c.options.HeadPipeline == "" && !c.options.ByName }

// Title names the two sides, with their commits.
func (c comparison) Title() string {
	side := func(run store.Run, pipeline string) string {
		name := fmt.Sprint("run ", run.ID)
		if pipeline != "" {
			name = "pipeline " + text.Clip(pipeline, 40) + " of " + name
		}
		switch sha := text.SHA(run.Commit.SHA); {
		case sha == "":
			return name
		case run.Dirty:
			return name + " (" + sha + "+)"
		default:
			return name + " (" + sha + ")"
		}
	}
	title := text.Capital(side(c.Head, c.options.HeadPipeline)) + " against " + side(c.Base, c.options.BasePipeline)
	if c.options.ByName {
		title += ", by name"
	}
	return title
}

// Folder is where the pages of its functions are.
func (c comparison) Folder() string { return strings.TrimSuffix(c.Name, ".html") }

// planComparisons chooses those of the latest run, of the latest points of each trend, and of the latest change points.
func (s *site) planComparisons() {
	if len(s.history.Runs) == 0 {
		return
	}
	room := 0
	plan := func(base, head *history.Run, l limits) {
		if room > 0 && base != nil && !base.Pruned && !head.Pruned && s.link(base.ID, head.ID) == "" {
			s.comparisons = append(s.comparisons, comparison{Name: comparisonName(base.ID, head.ID), Base: base.Run, Head: head.Run, limits: l})
			room--
		}
	}
	latest := s.history.Latest
	room = len(latest.Series)
	for _, series := range latest.Series {
		plan(s.history.Previous(latest, series.Workload, series.Pipeline), latest, ample)
	}
	room = recentComparisons
	for age := range recentComparisons {
		for _, g := range s.groups {
			points := g.points()
			if at := len(points) - 1 - age; !g.Retired && at >= 0 && points[at].From >= 0 {
				plan(points[points[at].From].Run, points[at].Run, modest)
			}
		}
	}
	room = changeComparisons
	for _, change := range s.changePoints() {
		plan(change.Base, change.Head, modest)
	}
}

// stamp tells a page from any that would differ. Finished runs never change.
func (c comparison) stamp() string {
	sum := xxhash.New()
	fmt.Fprintln(sum, c.Base.UID, c.Head.UID, c.options, c.limits, c.findings)
	_ = fs.WalkDir(siteFiles, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := siteFiles.ReadFile(name) // a folder has none
		_, err := sum.Write(content)
		return err
	})
	return fmt.Sprintf("%016x", sum.Sum64())
}

// copyEarlier copies a comparison from the site that is being replaced, and reports whether that had it.
func (s *site) copyEarlier(c comparison) (bool, error) {
	if s.earlier == "" {
		return false, nil
	}
	page, _ := os.ReadFile(filepath.Join(s.earlier, c.Name)) // one that cannot be read is written again
	if !bytes.Contains(page, []byte(`data-stamp="`+c.stamp()+`"`)) {
		return false, nil
	}
	folder := filepath.Join(s.dir, c.Folder())
	if shareFiles(folder, filepath.Join(s.earlier, c.Folder())) != nil {
		return false, os.RemoveAll(folder)
	}
	return true, s.writeFile(c.Name, page)
}

// shareFiles gives a new folder the files of another: by links if it can, since the diffs of one comparison can be large.
func shareFiles(to, from string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		if os.Link(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())) != nil {
			return errors.Join(os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)))
		}
	}
	return nil
}
