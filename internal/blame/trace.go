// Package blame says which pass made a function differ between two sides.
//
// It lines up the runs of passes of the two sides, and follows the gap between
// their sizes. Where the gap opens is often not the cause: a rule that one pass
// has lost leaves a branch in place, and the later pass that would have deleted
// the dead arm is innocent. So only two kinds of run are causes: one that got the
// same function on both sides and left it different, and one of a pass that the
// other side's pipeline lacks there. Every other move of the gap follows from those.
//
// Between two releases of a compiler every pass has changed, and the first to differ has
// seldom done more than add a flag. There each pass is charged with the gap that it opens.
package blame

// A Trace is the way that one function took through a pipeline. Its JSON is stored.
type Trace struct {
	Hash         uint64 `json:"hash"` // of the input
	Instructions int64  `json:"size"`
	Uncounted    bool   `json:"uncounted,omitempty"` // it has only hashes
	Runs         []Run  `json:"runs"`

	// Pipeline names the passes that run whatever the input. If it is Ordered, it has
	// each mention, and runs say which is theirs. Otherwise it has each name once.
	Pipeline []string `json:"pipeline"`
	Ordered  bool     `json:"ordered,omitempty"`

	Release string   `json:"release,omitempty"` // of the compiler, if it is known
	Callees []string `json:"callees,omitempty"` // of the input, where passes see the whole module
}

// A Run is one of a pass, and the function as it leaves it.
type Run struct {
	Pass         string `json:"pass"`
	Step         int    `json:"step,omitempty"` // a position in an ordered pipeline
	Hash         uint64 `json:"hash"`
	Instructions int64  `json:"size"`

	// The rest is for passes that see the whole module.
	Partial   uint64   `json:"partial,omitempty"`   // a hash of the changes to loops since it was last seen whole; Hash is the same until it is seen again
	Time      int      `json:"time,omitempty"`      // orders the runs on all its functions
	Annotated bool     `json:"annotated,omitempty"` // it changed attributes or metadata, which the hash leaves out
	Inlined   []string `json:"inlined,omitempty"`   // the callees whose code it copied in
}

// before returns the trace up to a time.
func (t Trace) before(time int) Trace {
	for i, run := range t.Runs {
		if run.Time >= time {
			t.Runs = t.Runs[:i]
			break
		}
	}
	return t
}

// Final returns the instructions of the output.
func (t Trace) Final() int64 {
	if len(t.Runs) == 0 {
		return t.Instructions
	}
	return t.Runs[len(t.Runs)-1].Instructions
}
