package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/optbench/optbench/internal/blame"
)

// A ModuleTrace is what one more run of a compiler of whole modules showed of its passes.
type ModuleTrace struct {
	Functions map[string]blame.Trace // those that were followed, by name
	Events    []Event                // in all of the module
}

// An Event counts something that a compiler says of one of its passes.
type Event struct {
	Kind       string // [Statistic], or that of a remark, such as "missed"
	Pass, Name string
	Count      int64
}

// Statistic is the kind of an event that only some builds of a compiler count.
const Statistic = "statistic"

// PutModuleTrace adds to what a finished series has of a module. A series that has been pruned takes nothing.
func (s *Store) PutModuleTrace(ctx context.Context, series Series, module string, t ModuleTrace) error {
	type row struct {
		function string
		data     []byte
	}
	var rows []row
	for function, trace := range t.Functions {
		data, err := json.Marshal(trace)
		if err != nil {
			return err
		}
		rows = append(rows, row{function, packer().EncodeAll(data, nil)})
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		var pruned bool
		if err := tx.QueryRowContext(ctx, `SELECT pruned FROM run WHERE id = ?`, series.RunID).Scan(&pruned); err != nil || pruned {
			return err
		}
		err := insert(ctx, tx, `INSERT OR REPLACE INTO module_trace (series_id, module, function, data)`, "", rows,
			func(args []any, r *row) []any { return append(args, series.ID, module, r.function, r.data) })
		if err != nil {
			return err
		}
		return insert(ctx, tx, `INSERT OR REPLACE INTO module_event (series_id, module, kind, pass, name, count)`, "", t.Events,
			func(args []any, e *Event) []any {
				return append(args, series.ID, module, e.Kind, e.Pass, e.Name, e.Count)
			})
	})
}

// FunctionTrace returns what [Store.PutModuleTrace] has stored of a function, or an error that matches [ErrNotFound].
func (s *Store) FunctionTrace(ctx context.Context, series Series, module, function string) (trace blame.Trace, err error) {
	var data []byte
	err = s.db.QueryRowContext(ctx, `SELECT data FROM module_trace WHERE series_id = ? AND module = ? AND function = ?`,
		series.ID, module, function).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return trace, ErrNotFound
	}
	if err == nil {
		data, err = unpacker().DecodeAll(data, nil)
	}
	if err == nil {
		err = json.Unmarshal(data, &trace)
	}
	return trace, s.wrap(err)
}

// TracedModules returns those of a series that have a [ModuleTrace], with the names of its functions.
func (s *Store) TracedModules(ctx context.Context, series Series) (map[string][]string, error) {
	modules := map[string][]string{}
	err := each(ctx, s.db, func(rows *sql.Rows) error {
		var module, function string
		err := rows.Scan(&module, &function)
		modules[module] = append(modules[module], function)
		return err
	}, `SELECT module, function FROM module_trace WHERE series_id = ?`, series.ID)
	return modules, s.wrap(err)
}

// Events returns those of a module that was traced.
func (s *Store) Events(ctx context.Context, series Series, module string) ([]Event, error) {
	events, err := collect(ctx, s.db, func(e *Event) []any { return []any{&e.Kind, &e.Pass, &e.Name, &e.Count} },
		`SELECT kind, pass, name, count FROM module_event WHERE series_id = ? AND module = ?`, series.ID, module)
	return events, s.wrap(err)
}

// copyModuleTraces gives a series those of one in any database.
func (s *Store) copyModuleTraces(ctx context.Context, to Series, from *Store, series Series) error {
	modules, err := from.TracedModules(ctx, series)
	if err != nil {
		return err
	}
	for module, functions := range modules {
		t := ModuleTrace{Functions: map[string]blame.Trace{}}
		if t.Events, err = from.Events(ctx, series, module); err != nil {
			return err
		}
		for _, function := range functions {
			if t.Functions[function], err = from.FunctionTrace(ctx, series, module, function); err != nil {
				return err
			}
		}
		if err := s.PutModuleTrace(ctx, to, module, t); err != nil {
			return err
		}
	}
	return nil
}

// Findings counts the traces and slowdowns that have been added to a run since it finished.
func (s *Store) Findings(ctx context.Context, run int64) (n int64, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM series JOIN module_trace ON series_id = series.id WHERE run_id = ?1)
		+ (SELECT count(*) FROM series JOIN slowdown ON head_id = series.id WHERE run_id = ?1)`, run).Scan(&n)
	return n, s.wrap(err)
}
