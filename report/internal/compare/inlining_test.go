//go:build cgo

package compare

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// A program gives each function's instructions: an opcode, or @ and a callee.
type program map[string]string

func (p program) record(t *testing.T, db *store.Store, foreign bool) store.Run {
	w, err := db.Begin(t.Context(), store.Run{
		Workloads: []store.Workload{{Name: "w"}},
		Pipelines: []store.Pipeline{{Name: "p", Scope: store.ModuleScope, Definition: fmt.Sprint(foreign), Foreign: foreign}},
	})
	must(t, err)
	b := store.Batch{Workload: "w", Pipeline: "p", Modules: []store.ModuleResult{{Module: "m", InputHash: 1}}}
	for name, words := range p {
		var listing string
		for word := range strings.FieldsSeq(words) {
			switch callee, isCall := strings.CutPrefix(word, "@"); {
			case isCall && foreign:
				listing += "\tcallq " + callee + ".isra\n"
			case isCall:
				listing += `  %1 = tail call i32 @"` + callee + "\"()\n"
			default:
				listing += "  " + word + " x\n"
			}
		}
		hash := xxhash.Sum64String(listing)
		values := metric.Values{metric.Instructions: int64(strings.Count(listing, "\n"))}
		b.Results = append(b.Results, store.Result{Module: "m", Function: name, Status: store.OK, OutputHash: hash, Values: values})
		b.Listings = append(b.Listings, store.Listing{Hash: hash, Text: listing})
	}
	must(t, w.Add(t.Context(), b))
	must(t, w.Finish(t.Context()))
	run, err := db.Run(t.Context(), w.RunID())
	must(t, err)
	return run
}

func (p program) size() (n int64) {
	for _, words := range p {
		n += int64(len(strings.Fields(words)))
	}
	return n
}

func TestInliningIsAMove(t *testing.T) {
	adds, loads := strings.Repeat("add ", 10), strings.Repeat("load ", 10)
	db := newStore(t)
	for _, test := range []struct {
		why        string
		base, head program
		want       map[string]Change // of all but the callees that are netted
	}{
		{"absorbed", program{"f": "@c ret", "c": adds + "ret"}, program{"f": adds + "ret"}, map[string]Change{"f": {13, 11}}},
		{"given up", program{"f": adds + "ret"}, program{"f": "@c ret", "c": adds + "ret"}, map[string]Change{"f": {11, 13}}},
		{"through another", program{"f": "@b ret", "b": "@c " + loads, "c": adds + "@b"}, program{"f": adds + loads}, map[string]Change{"f": {24, 20}}},
		{"renamed", program{"f": "@b ret", "b": adds}, program{"f": "@c ret", "c": adds + "add"}, map[string]Change{"f": {12, 13}}},
		{"a callee pays once", program{"f": "@c", "g": "@c", "c": adds}, program{"f": adds, "g": adds}, map[string]Change{"f": {6, 10}, "g": {6, 10}}},
		{"one copy folds", program{"f": "@c", "g": "@c", "c": adds}, program{"f": adds, "g": "ret"}, map[string]Change{"f": {11, 10}, "g": {1, 1}}},
		{"the callee stays", program{"f": "@c", "c": adds}, program{"f": adds, "c": adds}, map[string]Change{"f": {1, 10}}},
		{"growth beside it", program{"f": "@c", "c": adds}, program{"f": adds + loads}, map[string]Change{"f": {11, 20}}},
		{"a dead callee pays for nothing", program{"f": "@c", "c": adds}, program{"f": loads}, map[string]Change{"f": {1, 10}, "c": {10, 0}}},
		{"nor does another's", program{"f": "ret", "g": "@c", "c": adds}, program{"f": adds, "g": "ret"}, map[string]Change{"f": {1, 10}, "g": {11, 1}}},
	} {
		for _, foreign := range []bool{false, true} {
			c, err := Load(t.Context(), db, test.base.record(t, db, foreign), test.head.record(t, db, foreign), Options{})
			must(t, err)
			got := map[string]Change{}
			for _, f := range c.Series[0].Functions {
				if f.Kind != Inlined {
					got[f.Name] = f.Instructions
				}
			}
			total := c.Series[0].Totals[metric.Instructions]
			if !maps.Equal(got, test.want) || total.Change != (Change{test.base.size(), test.head.size()}) {
				t.Errorf("%s, foreign %v: got %v with the total %v, want %v", test.why, foreign, got, total.Change, test.want)
			}
			if ratio := float64(total.Head) / float64(total.Base); len(got) == 1 && total.Items == 1 && math.Abs(total.Geomean()-ratio) > 1e-9 {
				t.Errorf("%s: the mean of one group is %v, want %v", test.why, total.Geomean(), ratio)
			}
		}
	}
}
