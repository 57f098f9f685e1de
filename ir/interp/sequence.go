package interp

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
)

const (
	maxGateways       = 3  // that write one variable, and that read it
	maxGatewayCallers = 64 // the functions that are looked at to find those
	maxSequences      = 64 // for one module
)

// A gateway is a function that other modules may call at any time, and through which they reach a variable.
type gateway struct {
	bodies [2]*ir.Func // by side
	path   []string    // from the function that has the access up to this one
}

func (g gateway) name() string { return g.path[len(g.path)-1] }

// A sequence is two calls: one that may write a variable, and one that may read it.
type sequence struct {
	variable       string
	writer, reader gateway
	rank           int // among those for its variable
}

// A sequencer tests the variables of which one call shows too little.
type sequencer struct {
	units   [2]*unit
	checker Checker
}

// forgetfulFunctions returns those that no longer see what an earlier call has left for them.
func forgetfulFunctions(units [2]*unit) (losses []Loss) {
	if unsupportedTarget(units) != "" {
		return nil
	}
	s := sequencer{units: units}
	for _, calls := range s.sequences() {
		known := slices.ContainsFunc(losses, func(l Loss) bool { return l.Symbol == calls.reader.name() })
		if known {
			continue
		}
		r := s.check(calls.writer, calls.reader)
		// A function that differs alone has a finding of its own.
		if r.Verdict == Differs && s.check(calls.writer).Verdict != Differs && s.check(calls.reader).Verdict != Differs {
			reason := fmt.Sprintf("it differs after a call of %s, which may write %s: %s; input of both: %s",
				symbolText(calls.writer.name()), symbolText(calls.variable), r.Reason, r.Input)
			losses = append(losses, Loss{calls.reader.name(), reason})
		}
	}
	return losses
}

// sequences returns those that are worth running. Every variable gets one before any gets a second.
func (s *sequencer) sequences() (chosen []sequence) {
	var all []sequence
	for g, before := range s.units[original].Globals() {
		if !classify(s.units, before.Name).needsTwoCalls() {
			continue
		}
		uses := s.units[original].usesOf(g)
		readers, first := s.gateways(slices.Concat(uses.loads, uses.indirect)), len(all)
		for _, writer := range s.gateways(slices.Concat(uses.stores, uses.indirect)) {
			for _, reader := range readers {
				all = append(all, sequence{before.Name, writer, reader, len(all) - first})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b sequence) int { return a.rank - b.rank })
	for _, next := range all {
		if len(chosen) < maxSequences && !slices.ContainsFunc(chosen, next.runsLike) {
			chosen = append(chosen, next)
		}
	}
	return chosen
}

func (a sequence) runsLike(b sequence) bool {
	return slices.Equal(a.writer.path, b.writer.path) && slices.Equal(a.reader.path, b.reader.path)
}

// gateways returns the nearest to some instructions of the original.
func (s *sequencer) gateways(accesses []instruction) (found []gateway) {
	u := s.units[original]
	var queue []gateway
	enqueue := func(sites []instruction, path []string) {
		for _, site := range sites {
			met := slices.ContainsFunc(queue, func(g gateway) bool { return g.bodies[original] == site.f })
			if !met && len(queue) < maxGatewayCallers {
				name := u.GlobalInfo(site.f.Global).Name
				queue = append(queue, gateway{[2]*ir.Func{site.f, s.units[optimised].named(name).Body}, append(slices.Clip(path), name)})
			}
		}
	}
	enqueue(accesses, nil)
	for i := 0; i < len(queue) && len(found) < maxGateways; i++ {
		if g := queue[i]; s.isOpen(g.bodies) {
			found = append(found, g)
		} else {
			enqueue(u.usesOf(g.bodies[original].Global).calls, g.path)
		}
	}
	return found
}

// isOpen reports whether the optimiser must have allowed for any call of a function, and the two bodies can take the same.
func (s *sequencer) isOpen(bodies [2]*ir.Func) bool {
	u, after := s.units[optimised], bodies[optimised]
	if after == nil || u.hasKnownCallers(after.Global) {
		return false
	}
	info := u.GlobalInfo(after.Global)
	isOurs := !info.IsInterposable() && info.Linkage != ir.AvailableExternally
	isCallable := info.Name != "main" && ir.DisplayName(info.Name) == info.Name // main runs once, and a number may now be another's
	return isOurs && isCallable && !u.TypeInfo(info.ValueType).Variadic && incomparable(s.units, bodies[original], after) == ""
}

// check runs some gateways, one after the other, on both sides.
func (s *sequencer) check(gateways ...gateway) Finding {
	job := task{units: s.units, follows: true, across: true}
	job.before, job.after = callerOfAll(original, gateways), callerOfAll(optimised, gateways)
	for _, g := range gateways {
		job.between = append(job.between, g.path...)
	}
	return s.checker.guarded(func() Finding { return s.checker.perform(job) })
}

// callerOfAll returns a function that takes the arguments of all the gateways, calls each, and returns the last result.
// Its symbol is declared on demand, so it is no part of the module as that is printed.
func callerOfAll(s side, gateways []gateway) *ir.Func {
	last := gateways[len(gateways)-1].bodies[s]
	m, name := last.Module, "calls of"
	var params []ir.Type
	for _, g := range gateways {
		name += " " + symbolText(g.name())
		params = append(params, m.TypeInfo(g.bodies[s].Signature().Type).Fields...)
	}
	f := ir.NewFunc(m, m.Declare(name, m.PlainSig(last.ResultType(), params...)))
	b, passed := f.AtEnd(f.NewBlock()), 0

	var result ir.Value
	for _, g := range gateways {
		args := make([]ir.Value, g.bodies[s].NumParams())
		for i := range args {
			args[i] = f.Param(passed + i)
		}
		passed += len(args)
		result = b.Call(g.bodies[s].Global, args...)
	}
	if f.Type(result) == ir.Void {
		b.Ret()
	} else {
		b.Ret(result)
	}
	return f
}
