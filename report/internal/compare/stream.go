package compare

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/optbench/optbench/store"
)

// A cursor stands on one of a side's results, or on nil after the last.
type cursor struct {
	at   *store.Result
	err  error
	next func() (store.Result, error, bool)
}

func (c *cursor) advance() (passed *store.Result) {
	r, err, ok := c.next()
	passed, c.at = c.at, nil
	c.err = cmp.Or(c.err, err)
	if ok && err == nil {
		c.at = &r
	}
	return passed
}

// eachModule visits the functions whose results differ, a module at a time, and holds no others.
func (s *Series) eachModule(ctx context.Context, db *store.Store, visit func([]*Function) error) error {
	var base, head cursor
	var stopBase, stopHead func()
	base.next, stopBase = iter.Pull2(db.ResultsNotIn(ctx, s.Base, s.Head))
	defer stopBase()
	head.next, stopHead = iter.Pull2(db.ResultsNotIn(ctx, s.Head, s.Base))
	defer stopHead()
	base.advance()
	head.advance()
	var module []*Function
	for base.at != nil || head.at != nil {
		f := join(&base, &head)
		if len(module) > 0 && module[0].Module != f.Module {
			if err := visit(module); err != nil {
				return err
			}
			module = nil
		}
		module = append(module, f)
	}
	return cmp.Or(base.err, head.err, visit(module))
}

// join takes the next function from two sides that are sorted by module and function.
func join(base, head *cursor) *Function {
	order := -1
	if base.at == nil {
		order = 1
	} else if head.at != nil {
		order = cmp.Or(cmp.Compare(base.at.Module, head.at.Module), cmp.Compare(base.at.Function, head.at.Function))
	}
	f := new(Function)
	if order <= 0 {
		f.Base = base.advance()
	}
	if order >= 0 {
		f.Head = head.advance()
	}
	either := cmp.Or(f.Base, f.Head)
	f.Module, f.Name = either.Module, either.Function
	return f
}

// spreadEdges are the growths that part the bins of a [Spread].
var spreadEdges = [...]float64{-0.2, -0.05, -0.01, 0, 0.01, 0.05, 0.2}

// A Spread counts the functions whose instructions, and whose code bytes, changed by about as much.
// It leaves out what shrank without a verdict, since its lower half is shown as better.
type Spread [len(spreadEdges) + 1][2]int64

// list adds a function that differs. All that is said of them all is counted here, since trim may drop it.
func (s *Series) list(f *Function) {
	s.Functions = append(s.Functions, f)
	s.counts[f.Kind]++
	if f.Grew() {
		s.grown.add(1, f.Instructions.Delta(), f.CodeBytes.Delta())
	}
	for size, change := range [...]Change{f.Instructions, f.CodeBytes} {
		verifiedGain := change.Delta() < 0 && !f.Inconclusive()
		if change.Delta() > 0 || verifiedGain {
			bin, _ := slices.BinarySearch(spreadEdges[:], change.Growth())
			s.Spread[bin][size]++
		}
	}
}

// held returns the length of the lists that trim cuts.
func (s *Series) held() int { return len(s.Functions) + len(s.Lost) }

// trim sorts the functions, and keeps so many of each kind and of those that lost their verdict, or all for 0.
func (s *Series) trim(most int) {
	slices.SortStableFunc(s.Lost, ByMove)
	if most > 0 && len(s.Lost) > most {
		s.Lost = slices.Delete(s.Lost, most, len(s.Lost))
	}

	slices.SortStableFunc(s.Functions, ByMove)
	kept := map[Kind]int{}
	s.Functions = slices.DeleteFunc(s.Functions, func(f *Function) bool {
		kept[f.Kind]++
		return most > 0 && kept[f.Kind] > most
	})
}
