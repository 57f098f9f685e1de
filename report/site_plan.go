package report

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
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
	Traced    int // functions of a series whose pass is looked for
	DiffRows  int
}

var (
	ample  = limits{Functions: 30_000, Traced: 3000, DiffRows: 12_000}
	modest = limits{Functions: 1500, Traced: 1000, DiffRows: 2000}
)

// A comparison is a page that is to be written.
type comparison struct {
	Name       string
	Base, Head store.Run
	options    compare.Options
	limits     limits
}

func comparisonName(base, head int64) string { return fmt.Sprintf("compare-%d-%d.html", base, head) }

// link returns the page that compares two runs, or "" if there is none.
func (s *site) link(base, head int64) string {
	if name := comparisonName(base, head); slices.ContainsFunc(s.comparisons, func(c comparison) bool { return c.Name == name }) {
		return name
	}
	return ""
}

// request plans the comparison that a user asked for, and returns its name.
func (s *site) request(ctx context.Context, o CompareOptions) (string, error) {
	base, head, err := chooseRuns(ctx, s.db, o)
	if err != nil {
		return "", err
	}
	c := comparison{comparisonName(base.ID, head.ID), base, head, compare.Options{BasePipeline: o.BasePipeline, HeadPipeline: o.HeadPipeline, ByName: o.ByName}, ample}
	if o.BasePipeline != "" || o.HeadPipeline != "" || o.ByName {
		c.Name = fmt.Sprintf("compare-%d-%d-%08x.html", base.ID, head.ID, uint32(xxhash.Sum64String(fmt.Sprintf("%#v", c.options))))
	}
	s.comparisons = append(s.comparisons, c)
	return c.Name, nil
}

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
	latest := s.history.Runs[len(s.history.Runs)-1]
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
	fmt.Fprintln(sum, c.Base.UID, c.Head.UID, c.options, c.limits)
	_ = fs.WalkDir(siteFiles, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := siteFiles.ReadFile(name) // a folder has none
		_, err := sum.Write(content)
		return err
	})
	return fmt.Sprintf("%016x", sum.Sum64())
}

// earlierPage returns the page of the site that is being replaced, if it has the stamp.
func (s *site) earlierPage(name, stamp string) []byte {
	if s.earlier == "" {
		return nil
	}
	page, err := os.ReadFile(filepath.Join(s.earlier, name))
	if err != nil || !bytes.Contains(page, []byte(`data-stamp="`+stamp+`"`)) {
		return nil
	}
	return page
}
