package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Module is one whose counts or sizes differ. It has the exact metrics that belong to it
// as a whole, and with [Options.ByModule] the sums of its functions that count towards the totals.
type Module struct {
	Name    string
	Changes map[metric.Key]Change
}

// loadWholes reads what each side says of its modules. Where functions have no inputs, only that shows which were edited.
func (s *Series) loadWholes(ctx context.Context, db *store.Store) error {
	for side, series := range []store.Series{s.Base, s.Head} {
		modules, err := db.Modules(ctx, series)
		if err != nil {
			return err
		}
		s.wholes[side] = make(map[string]store.ModuleResult, len(modules))
		for _, m := range modules {
			s.wholes[side][m.Module] = m
		}
		if err := addTables(ctx, db, series, s.wholes[side]); err != nil {
			return err
		}
	}
	if !s.Opaque {
		// An optimiser of whole modules sees more than the hashes of functions cover, such as initial values.
		for name := range s.wholes[1] {
			if s.wholeModules() && !s.comparesWhole(name) {
				s.edited[name] = true
			}
		}
		return nil
	}
	for name := range s.wholes[0] {
		s.edited[name] = true
	}
	for name, head := range s.wholes[1] {
		base, inBase := s.wholes[0][name]
		if inBase && (s.anyInput || base.InputHash == head.InputHash) {
			delete(s.edited, name)
		} else {
			s.edited[name] = true
		}
		// Nothing checks such an output, and to write nothing would be the best of all.
		if head.Empty && !s.edited[name] && !base.Empty && base.Message == "" {
			s.failed[name], s.unfinished[name], s.Emptied = true, true, append(s.Emptied, name)
		}
	}
	slices.Sort(s.Emptied)
	return nil
}

// addTables adds to the data of each module what per-function passes made, which is stored with the functions.
func addTables(ctx context.Context, db *store.Store, series store.Series, wholes map[string]store.ModuleResult) error {
	if series.Totals[metric.DataBytes].Functions == 0 {
		return nil
	}
	return db.EachResult(ctx, series, func(r store.Result) error {
		if _, measured := wholes[r.Module].Values[metric.DataBytes]; measured && !r.Status.Failed() {
			wholes[r.Module].Values[metric.DataBytes] += r.Values[metric.DataBytes]
		}
		return nil
	})
}

// byModule reports whether a side has a metric only for whole modules.
func (s *Series) byModule(key metric.Key) bool {
	return s.Base.Totals[key].Modules+s.Head.Totals[key].Modules > 0
}

// comparesWhole reports whether a module had the same input on both sides, and failed on neither.
func (s *Series) comparesWhole(module string) bool {
	base, head := s.wholes[0][module].InputHash, s.wholes[1][module].InputHash
	otherFile := base != head && base != 0 && head != 0
	return !s.failed[module] && (s.anyInput || (!s.edited[module] && !otherFile))
}

func (s *Series) addModules(ctx context.Context, db *store.Store, t *Total) error {
	bases, err := moduleValues(ctx, db, s.Base, s.wholes[0], t.Metric)
	if err != nil {
		return err
	}
	heads, err := moduleValues(ctx, db, s.Head, s.wholes[1], t.Metric)
	for _, module := range slices.Sorted(maps.Keys(heads)) {
		if base, inBase := bases[module]; inBase && s.comparesWhole(module) {
			t.add(Change{base, heads[module]})
		}
	}
	return err
}

// moduleValues adds up the functions of each module, where the values are theirs.
func moduleValues(ctx context.Context, db *store.Store, series store.Series, wholes map[string]store.ModuleResult, m metric.Metric) (map[string]int64, error) {
	values := map[string]int64{}
	add := func(module string, measured metric.Values) {
		if value, has := measured[m.Key]; has {
			values[module] = m.Combine(values[module], value)
		}
	}
	if series.Totals[m.Key].Modules == 0 {
		return values, db.EachResult(ctx, series, func(r store.Result) error {
			add(r.Module, r.Values)
			return nil
		})
	}
	for name, whole := range wholes {
		add(name, whole.Values)
	}
	return values, nil
}

// moduleSums are modules in the making, by name.
type moduleSums map[string]*Module

func (all moduleSums) add(module string, key metric.Key, c Change) {
	if all[module] == nil {
		all[module] = &Module{Name: module, Changes: map[metric.Key]Change{}}
	}
	sum := all[module].Changes[key]
	all[module].Changes[key] = Change{sum.Base + c.Base, sum.Head + c.Head}
}

// addFunction adds one whose results differ. All of the base is added to both sides later, so its share of that is taken off.
func (all moduleSums) addFunction(f *Function) {
	if f.Base != nil {
		all.addToBoth(f.Base, -1)
	}
	if f.series == nil {
		return
	}
	for _, key := range f.series.keys {
		if change, paired := f.Change(key); paired && key.Metric().Static() {
			all.add(f.Module, key, change)
		}
	}
}

func (all moduleSums) addToBoth(r *store.Result, sign int64) {
	for key, value := range r.Values {
		if m := key.Metric(); m.Static() && m.Scope == metric.Function && !r.Status.Failed() {
			all.add(r.Module, key, Change{sign * value, sign * value})
		}
	}
}

// listModules finishes the sums, and keeps the modules that moved.
func (s *Series) listModules(ctx context.Context, db *store.Store, all moduleSums, withFunctions bool) error {
	for _, key := range s.keys {
		if m := key.Metric(); m.Noisy || m.Scope != metric.Module {
			continue
		}
		for name, whole := range s.wholes[1] {
			base, inBase := s.wholes[0][name].Values[key]
			head, inHead := whole.Values[key]
			if inBase && inHead && s.comparesWhole(name) && (base != head || all[name] != nil) {
				all.add(name, key, Change{base, head})
			}
		}
	}
	maps.DeleteFunc(all, func(_ string, m *Module) bool { return !m.moved() })
	if withFunctions && len(all) > 0 {
		err := db.EachResult(ctx, s.Base, func(r store.Result) error {
			if all[r.Module] != nil {
				all.addToBoth(&r, 1)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, m := range all {
		maps.DeleteFunc(m.Changes, func(key metric.Key, _ Change) bool { return !slices.Contains(s.keys, key) })
		s.Modules = append(s.Modules, m)
	}
	slices.SortFunc(s.Modules, byModuleMove)
	return nil
}

func (m *Module) moved() bool {
	for _, change := range m.Changes {
		if change.Delta() != 0 {
			return true
		}
	}
	return false
}

// byModuleMove puts first what moved by most bytes, and then by most instructions.
func byModuleMove(a, b *Module) int {
	moved := func(m *Module, keys ...metric.Key) (sum int64) {
		for _, key := range keys {
			sum += distance(m.Changes[key].Delta())
		}
		return sum
	}
	return cmp.Or(
		cmp.Compare(moved(b, metric.CodeBytes, metric.DataBytes), moved(a, metric.CodeBytes, metric.DataBytes)),
		cmp.Compare(moved(b, metric.Instructions), moved(a, metric.Instructions)),
		cmp.Compare(a.Name, b.Name))
}

// A ModuleRow is a module that differs, in its series.
type ModuleRow struct {
	*Module
	Series *Series
}

// ModuleRows returns those of all series, the farthest moved first.
func (c *Comparison) ModuleRows() (rows []ModuleRow) {
	for _, s := range c.Series {
		for _, m := range s.Modules {
			rows = append(rows, ModuleRow{m, s})
		}
	}
	slices.SortStableFunc(rows, func(a, b ModuleRow) int { return byModuleMove(a.Module, b.Module) })
	return rows
}

// ModuleMetrics returns the columns of a table of modules: the sizes, and those of the compiler's own metrics that any has.
func (c *Comparison) ModuleMetrics() (columns []metric.Metric) {
	var all []map[metric.Key]Change
	for _, row := range c.ModuleRows() {
		all = append(all, row.Changes)
	}
	for _, key := range metric.SortedKeys(all...) {
		if m := key.Metric(); m.Group == metric.Main || m.Group == metric.Own || m.Scope == metric.Module {
			columns = append(columns, m)
		}
	}
	return columns
}

// ModulesHeading says what a table of [Comparison.ModuleRows] lists.
func (c *Comparison) ModulesHeading() string {
	count := text.Count(int64(len(c.ModuleRows())))
	if c.Options.ByModule {
		return fmt.Sprintf("Modules that changed (%s)", count)
	}
	return fmt.Sprintf("Modules whose data changed (%s)", count)
}

func (c *Comparison) moduleTable() page.Table {
	t := page.Table{Heading: c.ModulesHeading(), Ranked: true, Columns: []page.Column{prose("series"), name("module")}}
	metrics := c.ModuleMetrics()
	for _, m := range metrics {
		t.Columns = append(t.Columns, number(text.Clean(m.Label)))
	}
	for _, row := range c.ModuleRows() {
		cells := []string{row.Series.Name(), row.Name}
		for _, m := range metrics {
			cells = append(cells, row.Changes[m.Key].String())
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// DataClause returns what a headline says of data that grew, or "" if none did.
func DataClause(all []*Series) string {
	var worst *Series
	growth := func(s *Series) int64 { return s.Totals[metric.DataBytes].Delta() }
	for _, s := range all {
		if growth(s) > 0 && (worst == nil || growth(s) > growth(worst)) {
			worst = s
		}
	}
	if worst == nil {
		return ""
	}
	return fmt.Sprintf("; data grew by %s in %s", text.Plural(growth(worst), "byte"), worst.Name())
}
