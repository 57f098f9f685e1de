package compare

import (
	"context"

	"github.com/optbench/optbench/store"
)

// A TraceRequest asks for the traces of some functions of a module, on both sides of a pair of series.
type TraceRequest struct {
	Pair      [2]store.Series
	Kept      [2]bool // by side: its run has kept all the traces
	Module    string
	Functions []string           // the most wanted first
	Results   [2][]*store.Result // like Functions, by side
}

// A Tracer runs compilers of whole modules again and stores their traces, as far as it can and has the time.
type Tracer func(TraceRequest)

// Add asks for one more function.
func (r *TraceRequest) Add(base, head *store.Result) {
	r.Functions = append(r.Functions, head.Function)
	r.Results[0], r.Results[1] = append(r.Results[0], base), append(r.Results[1], head)
}

// Trace asks for the passes of the wanted functions that gained something and have none yet, a module at a time, the worst first.
func (s *Series) Trace(ctx context.Context, db *store.Store, tracer Tracer, wanted func(*Function) bool) error {
	kept := s.tracedInRun()
	unlike := kept[0] != kept[1] && s.hasCommand() // their hashes and passes have nothing in common
	if tracer == nil || !s.wholeModules() || unlike {
		return nil
	}
	var requests []*TraceRequest
	byModule := map[string]*TraceRequest{}
	for _, f := range s.Functions {
		if f.Pass != "" || !f.wantsPass() || !s.traceable(f) || !wanted(f) {
			continue
		}
		if byModule[f.Module] == nil {
			byModule[f.Module] = &TraceRequest{Pair: [2]store.Series{s.Base, s.Head}, Kept: kept, Module: f.Module}
			requests = append(requests, byModule[f.Module])
		}
		byModule[f.Module].Add(f.Base, f.Head)
	}
	if len(requests) == 0 {
		return nil
	}
	for _, r := range requests {
		tracer(*r)
	}
	return s.findPasses(ctx, db, 0)
}
