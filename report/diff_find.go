package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// An identity is a function under any pipeline.
type identity struct{ workload, module, symbol string }

// A candidate is a function that fits the name that was asked for.
type candidate struct {
	identity
	differing, same []compare.Mover
}

func (c *candidate) changed() bool { return len(c.differing) > 0 }

// movers returns the function under each pipeline where it differs, or else under all.
func (c *candidate) movers() []compare.Mover {
	if c.changed() {
		return c.differing
	}
	return c.same
}

// A search keeps the candidates that fit a name best.
type search struct {
	DiffOptions
	best       text.Fit
	candidates map[identity]*candidate
	fits       map[string]text.Fit // of each symbol, since demangling is slow
}

// isNamed also takes a name as the reports spell it, with escapes. No wish fits every name.
func isNamed(name, wish string) bool { return wish == "" || name == wish || text.Clean(name) == wish }

// consider returns the candidate for a function, or nil if it is none.
func (s *search) consider(series *compare.Series, module, symbol string) *candidate {
	if !isNamed(module, s.Module) {
		return nil
	}
	fit, known := s.fits[symbol]
	if !known {
		fit = text.FitOf(symbol, s.Function)
		s.fits[symbol] = fit
	}
	if fit == text.NoFit || fit < s.best {
		return nil
	}
	if fit > s.best {
		s.best = fit
		clear(s.candidates)
	}
	id := identity{series.Head.Workload, module, symbol}
	if s.candidates[id] == nil {
		s.candidates[id] = &candidate{identity: id}
	}
	return s.candidates[id]
}

// find takes the closest kind of match that there is, of those the ones that changed if any did, and wants just one.
func (o DiffOptions) find(ctx context.Context, db *store.Store, c *compare.Comparison) (*candidate, error) {
	if len(c.Series) == 0 {
		return nil, fmt.Errorf("%w: the runs have no workload and pipeline in common", ErrCannotJudge)
	}
	all := slices.DeleteFunc(slices.Clone(c.Series), func(s *compare.Series) bool {
		return !isNamed(s.Head.Workload, o.Workload) || !isNamed(s.Head.Pipeline, o.Pipeline)
	})
	s := &search{DiffOptions: o, candidates: map[identity]*candidate{}, fits: map[string]text.Fit{}}
	for _, series := range all {
		for _, f := range series.Functions {
			if found := s.consider(series, f.Module, f.Name); found != nil {
				found.differing = append(found.differing, compare.Mover{Function: f, Series: series})
			}
		}
	}
	if s.best == text.ExactFit {
		return s.choose()
	}
	for _, series := range all { // a function that did not change may fit better
		err := db.EachResult(ctx, series.Head, func(r store.Result) error {
			if found := s.consider(series, r.Module, r.Function); found != nil {
				f := &compare.Function{Module: r.Module, Name: r.Function, Base: &r, Head: &r}
				found.same = append(found.same, compare.Mover{Function: f, Series: series})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return s.choose()
}

func (s *search) choose() (*candidate, error) {
	var all, changed []*candidate
	for _, c := range s.candidates {
		all = append(all, c)
		if c.changed() {
			changed = append(changed, c)
		}
	}
	if len(changed) > 0 {
		all = changed
	}
	switch len(all) {
	case 0:
		return nil, s.nothingFits()
	case 1:
		return all[0], nil
	}
	return nil, s.severalFit(all)
}

func (s *search) nothingFits() error {
	if len(s.fits) == 0 {
		return errors.New("the runs have no function in such a workload, pipeline and module")
	}
	var names []string
	for symbol := range s.fits {
		names = append(names, text.ShortName(symbol))
	}
	slices.Sort(names)
	if nearest := suggest.Nearest(s.Function, names); nearest != "" {
		return fmt.Errorf("no function is named %q; did you mean %q?", s.Function, nearest)
	}
	return fmt.Errorf("no function has %q in its name", s.Function)
}

func (s *search) severalFit(all []*candidate) error {
	const listed = 30
	slices.SortFunc(all, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.workload, b.workload), cmp.Compare(a.module, b.module), cmp.Compare(a.symbol, b.symbol))
	})
	var message strings.Builder
	fmt.Fprintf(&message, "%q fits %d functions; name one by its symbol, with --module or --workload if need be:", s.Function, len(all))
	for _, c := range all[:min(len(all), listed)] {
		fmt.Fprintf(&message, "\n  %q in %q of %q", c.symbol, c.module, c.workload)
		if text.Demangle(c.symbol) != c.symbol {
			fmt.Fprintf(&message, ", which is %s", text.Name(c.symbol, 200))
		}
	}
	if len(all) > listed {
		fmt.Fprintf(&message, "\n  and %d more", len(all)-listed)
	}
	return errors.New(message.String())
}
