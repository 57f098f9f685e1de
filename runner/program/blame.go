package program

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// A search narrows a failure, by linking some outputs of the pipeline with the inputs as they are.
type search struct {
	*build
	plain   []string      // the objects of the inputs
	timeout time.Duration // of each trial
	err     error         // which is no fault of a program
}

// blame returns the result of a failure, with the module and the function that are to blame as far as that can be shown.
func (b *build) blame(ctx context.Context, f *failure) (store.Result, error) {
	r := store.Result{Module: store.Program, Function: store.Program, Status: f.status, Message: f.message}
	hasSource := slices.ContainsFunc(b.Modules, func(m *engine.Module) bool { return m.Source != nil })
	if !b.linked || hasSource || !isIR(b.outputs[0]) {
		return r, nil
	}
	s := &search{build: b, timeout: b.timeout()}
	culprit, finding := s.narrow(ctx)
	if culprit != "" {
		r.Function = culprit
	}
	if finding != "" && s.err == nil {
		first, rest, _ := strings.Cut(r.Message, "\n")
		r.Message = strings.TrimSpace(first + "; " + finding + "\n" + rest)
	}
	return r, s.err
}

func (s *search) narrow(ctx context.Context) (culprit, finding string) {
	for i, m := range s.Modules {
		s.plain = append(s.plain, s.folder.Path(fmt.Sprintf("plain-%d.o", i)))
		if !s.succeeded(s.generate(ctx, m.File, s.plain[i])) {
			return "", ""
		}
	}
	began := time.Now()
	if s.fails(ctx, s.plain) {
		return "", "it also fails with the modules as they were read, so look at `program` and at the code generator"
	}
	const slowerAtMost = 10
	s.timeout = min(s.timeout, time.Second+slowerAtMost*time.Since(began))

	module, found := bisect(len(s.Modules), func(from, to int) bool {
		return s.fails(ctx, slices.Concat(s.plain[:from], s.objects[from:to], s.plain[to:]))
	})
	if !found {
		return "", "no one module's output makes it fail"
	}
	name := s.Modules[module].Name
	if function := s.guiltyFunction(ctx, module); function != "" {
		return function, fmt.Sprintf("the output of @%s in %s alone makes it fail", function, name)
	}
	return name, fmt.Sprintf("the output of %s alone makes it fail", name)
}

// bisect returns one of n things that fails by itself, if it finds one. fails tries those from one position up to another.
func bisect(n int, fails func(from, to int) bool) (int, bool) {
	first := sort.Search(n, func(i int) bool { return fails(0, i+1) })
	return first, first < n && (first == 0 || fails(first, first+1))
}

// succeeded keeps an error that is no [*failure].
func (s *search) succeeded(err error) bool {
	if _, failed := errors.AsType[*failure](err); err != nil && !failed && s.err == nil {
		s.err = err
	}
	return err == nil
}

func (s *search) fails(ctx context.Context, objects []string) bool {
	binary := s.folder.Path("trial")
	err := s.link(ctx, objects, binary)
	if err == nil {
		_, err = s.run(ctx, s.Host.Starter, binary, s.timeout, false)
	}
	return !s.succeeded(err)
}

// guiltyFunction returns "" if the module's input and output cannot be mixed, or no one function is to blame.
func (s *search) guiltyFunction(ctx context.Context, module int) string {
	m, err := s.newMixture(ctx, module)
	if err != nil {
		return ""
	}
	failsWith := func(functions []string) bool {
		objects, err := m.objects(functions)
		return !s.succeeded(err) || s.fails(ctx, slices.Concat(objects, s.plain[:module], s.plain[module+1:]))
	}
	if failsWith(nil) {
		return ""
	}
	at, found := bisect(len(m.functions), func(from, to int) bool { return failsWith(m.functions[from:to]) })
	// Where the optimiser has remade a variable, a function may fail only for being among strangers.
	if !found || (m.remade && failsWith(slices.Delete(slices.Clone(m.functions), at, at+1))) {
		return ""
	}
	return m.functions[at]
}
