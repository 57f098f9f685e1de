package report

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/listing"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// DiffOptions say which function [Diff] shows, and how.
type DiffOptions struct {
	Sides    CompareOptions // its Format and Top are not used
	Function string         // a symbol, its demangled name, or a part of either

	Workload, Pipeline, Module string // each, if it is not empty, says where to look

	Whole bool   // show the equal lines too
	Dir   string // to write the two sides into, if it is not empty
}

// Diff prints how one function differs between two runs, under each pipeline. If it
// differs and no listing is stored to show that, the error matches [ErrCannotJudge].
func Diff(ctx context.Context, w io.Writer, db *store.Store, o DiffOptions) error {
	base, head, err := chooseRuns(ctx, db, o.Sides)
	if err != nil {
		return err
	}
	options := compare.Options{BasePipeline: o.Sides.BasePipeline, HeadPipeline: o.Sides.HeadPipeline, ByName: o.Sides.ByName, Traced: compare.NoTraces}
	c, err := compare.Load(ctx, db, base, head, options)
	if err != nil {
		return err
	}
	found, err := o.find(ctx, db, c)
	if err != nil {
		return err
	}

	var out strings.Builder
	fmt.Fprintf(&out, "%s\nin %s of %s\n", text.Clean(text.Demangle(found.symbol)), text.Clean(found.module), text.Clean(found.workload))
	fmt.Fprintln(&out, strings.Join(c.Sides(), "\n"))
	movers := found.movers()
	shown := 0
	err = compare.EachDiff(ctx, db, movers, func(i int, d compare.Diff) error {
		if d.Stored {
			shown++
		}
		if err := o.print(ctx, &out, db, movers[i], d); err != nil {
			return err
		}
		if o.Dir == "" || !d.Stored {
			return nil
		}
		return writeSides(&out, o.folderOf(movers, i), d.Rows)
	})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, out.String()); err != nil {
		return err
	}
	if shown == 0 && found.changed() {
		return fmt.Errorf("%w: no listing of the function is stored on both sides", ErrCannotJudge)
	}
	return nil
}

func (o DiffOptions) print(ctx context.Context, out io.Writer, db *store.Store, m compare.Mover, d compare.Diff) (err error) {
	if m.Kind == "" {
		fmt.Fprintf(out, "\n== %s: unchanged\n", m.Series.Name())
	} else {
		if m.Pass == "" {
			if _, err = m.Series.Diverge(ctx, db, m.Function); err != nil {
				return err
			}
		}
		fmt.Fprintf(out, "\n== %s: %s\n", m.Series.Name(), strings.Join(factsOf(m), "; "))
	}
	rows := irdiff.Fold(d.Rows, diffContext)
	if len(rows) == 0 && m.Kind != "" {
		fmt.Fprintln(out, m.WhyNoDiff(d))
	}
	if o.Whole {
		rows = slices.Clone(d.Rows)
	}
	for i, row := range rows {
		rows[i] = row.Demangled()
	}
	printDiff(out, rows)
	return nil
}

func factsOf(m compare.Mover) []string {
	facts := []string{strings.ReplaceAll(string(m.Kind), "_", " ")}
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, label+value)
		}
	}
	add("instructions ", m.Instructions.String())
	add("code bytes ", m.CodeBytes.String())
	add("", m.OtherCounts())
	add("pass ", text.Clean(m.Pass))
	return facts
}

var unsafeInName = regexp.MustCompile(`[^\w+-]+`)

// folderOf gives each pipeline a folder of its own, if there are several. The number keeps apart names that come out alike.
func (o DiffOptions) folderOf(movers []compare.Mover, i int) string {
	if len(movers) == 1 {
		return o.Dir
	}
	return filepath.Join(o.Dir, fmt.Sprintf("%d-%.60s", i+1, unsafeInName.ReplaceAllString(movers[i].Series.Head.Pipeline, "_")))
}

// writeSides gives the head the numbers of the base, so that any other tool for diffs shows only what changed too.
func writeSides(out io.Writer, dir string, rows []irdiff.Row) error {
	base, head := irdiff.Sides(rows)
	extension := ".txt"
	if listing.SyntaxOf(base+head) == listing.IR {
		extension = ".ll"
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	basePath, headPath := filepath.Join(dir, "base"+extension), filepath.Join(dir, "head"+extension)
	if err := os.WriteFile(basePath, []byte(base), 0o666); err != nil {
		return err
	}
	if err := os.WriteFile(headPath, []byte(head), 0o666); err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %s and %s\n", text.Clean(basePath), text.Clean(headPath))
	return nil
}
