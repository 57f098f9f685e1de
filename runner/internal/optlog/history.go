package optlog

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/blame"
)

// ChangeOptions make opt write the log that [Follow] reads, to standard error.
var ChangeOptions = []string{"-print-changed", "-print-before-changed"}

// unknownPass stands for one that changed a function, and left no sign of that in the log.
const unknownPass = "(unreported pass)"

// A History is the way of one function through opt.
type History struct {
	blame.Trace

	// Listings has the input's, and one for each run. It is "" for a run that changed
	// nothing, and for a change of a loop that is seen only together with a later one.
	Listings []string

	whole   Body  // as it was last printed
	since   int   // the time of that
	loops   []int // the runs that have changed a loop since then
	deleter int   // the last of them that deleted its loop, or else the last
	deleted bool  // whether there is such a one
}

// A replay follows some functions through a log.
type replay struct {
	histories map[string]*History
	pipeline  map[string]bool

	// opt prints no IR for these, so what they did to a function shows only when that is next printed.
	editors  map[string]blame.Run // by callee: the last pass on its cycle of calls that changed it, and so maybe its callers
	splitter blame.Run            // the last that invalidated a cycle of calls
	inliner  blame.Run            // the last that changed something, and so maybe deleted a callee
}

// Follow returns the history of each wanted function of the input. The output is nil if opt did not finish.
func Follow(log io.Reader, wanted func(function string) bool, output map[string]Body, listed bool) (map[string]*History, error) {
	input, reports, err := readChanges(log, wanted, listed)
	if err != nil {
		return nil, err
	}
	r := replay{histories: map[string]*History{}, pipeline: map[string]bool{}, editors: map[string]blame.Run{}}
	for name, body := range input {
		r.histories[name] = &History{Trace: blame.Trace{Hash: body.Hash, Instructions: body.Instructions}, Listings: []string{body.Listing}, whole: body}
	}
	for i := range reports {
		r.take(&reports[i], i+1)
	}
	pipeline := slices.Sorted(maps.Keys(r.pipeline))
	for name, h := range r.histories {
		if output != nil {
			r.catchUp(h, output[name], len(reports)+1)
		}
		h.Pipeline = pipeline
		for _, global := range slices.Sorted(maps.Keys(input[name].Globals)) {
			if r.histories[global] != nil && global != name {
				h.Callees = append(h.Callees, global)
			}
		}
	}
	return r.histories, nil
}

func isInliner(pass string) bool { return strings.Contains(pass, "Inliner") }

func (r *replay) take(report *report, time int) {
	isBookkeeping := strings.HasPrefix(report.pass, "RequireAnalysisPass") || strings.HasPrefix(report.pass, "InvalidateAnalysisPass") ||
		report.pass == "VerifierPass" || report.pass == "PrintModulePass"
	if report.outcome == manager || isBookkeeping {
		return
	}
	run := blame.Run{Pass: report.pass, Time: time}
	if !report.onLoop {
		r.pipeline[report.pass] = true
	}
	if report.outcome == invalidated && !report.onLoop {
		r.splitter = run
		return
	}
	for _, name := range r.functionsOf(report) {
		h := r.histories[name]
		before, isWhole := report.before.functions[name]
		switch {
		case isWhole:
			r.catchUp(h, before, time)
			after := report.after.functions[name]
			run.Annotated = after.Hash == before.Hash && len(report.before.functions) == 1
			h.change(len(h.Runs), run, after)
			if after.Hash != before.Hash && strings.HasPrefix(report.unit, "(") && !isInliner(run.Pass) {
				r.editors[name] = run
			}
		case report.onLoop && report.outcome != idle:
			h.changeLoop(run, report)
		default:
			h.add(h.carry(run), "")
		}
	}
	if isInliner(report.pass) {
		r.inliner = run
	}
}

// functionsOf returns those that are followed, and that a pass ran on.
func (r *replay) functionsOf(report *report) (names []string) {
	switch {
	case r.histories[report.unit] != nil || report.onLoop:
		names = []string{report.unit}
	case report.outcome == changed: // the name of a large cycle leaves out most of its members
		names = slices.Collect(maps.Keys(report.before.functions))
	case report.unit == "[module]":
		names = slices.Collect(maps.Keys(r.histories))
	case strings.HasPrefix(report.unit, "("):
		names = strings.Split(strings.TrimSuffix(report.unit[1:], ")"), ", ")
	}
	return slices.DeleteFunc(names, func(name string) bool { return r.histories[name] == nil })
}

// catchUp accounts for what happened to a function since it was last printed whole.
func (r *replay) catchUp(h *History, now Body, time int) {
	if len(h.loops) > 0 {
		h.settleLoops(now)
	}
	if now.Hash == h.whole.Hash {
		return
	}
	culprit := r.splitter
	if now.Hash == 0 {
		culprit = r.inliner
	}
	var editor blame.Run
	for callee := range h.whole.Globals {
		if r.editors[callee].Time > max(editor.Time, h.since) && now.Hash != 0 {
			editor, culprit = r.editors[callee], r.editors[callee]
		}
	}
	if culprit.Time <= h.since {
		culprit = blame.Run{Pass: unknownPass, Time: time}
	}
	at, _ := slices.BinarySearchFunc(h.Runs, culprit.Time, func(run blame.Run, time int) int { return run.Time - time })
	h.change(at, culprit, now)
}

// carry returns a run that leaves the function as it is.
func (h *History) carry(run blame.Run) blame.Run {
	run.Hash, run.Instructions = h.Hash, h.Instructions
	if len(h.Runs) > 0 {
		last := h.Runs[len(h.Runs)-1]
		run.Hash, run.Partial, run.Instructions = last.Hash, last.Partial, last.Instructions
	}
	return run
}

func (h *History) add(run blame.Run, listing string) {
	h.Runs, h.Listings = append(h.Runs, run), append(h.Listings, listing)
}

// change inserts a run, after which no other has changed the function.
func (h *History) change(at int, run blame.Run, after Body) {
	if isInliner(run.Pass) && after.Hash != 0 {
		for _, callee := range slices.Sorted(maps.Keys(h.whole.Globals)) {
			if after.Globals[callee] < h.whole.Globals[callee] {
				run.Inlined = append(run.Inlined, callee)
			}
		}
	}
	listing := after.Listing
	if listing == h.whole.Listing && !run.Annotated && after.Hash == h.whole.Hash {
		listing = "" // it is a module's pass, which changed another function
	}
	h.Runs, h.Listings = slices.Insert(h.Runs, at, run), slices.Insert(h.Listings, at+1, listing)
	for i := at; i < len(h.Runs); i++ {
		h.Runs[i].Hash, h.Runs[i].Partial, h.Runs[i].Instructions = after.Hash, 0, after.Instructions
	}
	h.whole, h.since = after, run.Time
}

// changeLoop adds a run of which opt shows only the loop, or nothing.
func (h *History) changeLoop(run blame.Run, report *report) {
	const mix = 0x9e3779b97f4a7c15
	run = h.carry(run)
	if report.outcome == changed && report.before.loop.Hash == report.after.loop.Hash {
		run.Annotated = true
		h.add(run, "")
		return
	}
	run.Hash = (run.Hash^run.Hash>>32^report.after.loop.Hash)*mix + 1
	run.Partial = run.Hash
	run.Instructions += report.after.loop.Instructions - report.before.loop.Instructions
	if report.outcome == invalidated || !h.deleted {
		h.deleter, h.deleted = len(h.Runs), report.outcome == invalidated
	}
	h.loops = append(h.loops, len(h.Runs))
	h.add(run, "")
}

// settleLoops corrects the runs on loops, once the whole function is seen again.
func (h *History) settleLoops(now Body) {
	unseen := now.Instructions - h.Final()
	last := h.loops[len(h.loops)-1]
	for i := h.deleter; i < len(h.Runs); i++ {
		h.Runs[i].Instructions += unseen
		if i >= last {
			h.Runs[i].Hash = now.Hash
		}
	}
	h.Listings[last+1] = now.Listing
	h.whole, h.since, h.loops, h.deleted = now, h.Runs[last].Time, nil, false
}
