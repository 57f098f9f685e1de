package worker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
	"github.com/optbench/optbench/workloads/optimised"
)

// A source holds one open module, and the functions last read from it, so
// that requests about the same ones cost no second reading.
type source struct {
	path   string
	digest protocol.Hash
	text   []byte // which the file refers to in any case
	file   *llvm.File
	reader *llvm.Reader

	indices []int
	funcs   []*ir.Func // like indices
	pool    pool
}

func (s *source) open(m protocol.Module) error {
	name := cmp.Or(m.Name, m.Path)
	if s.file == nil || s.path != m.Path {
		s.text, s.file, s.reader, s.indices = nil, nil, nil, nil
		text, err := workloads.ReadFile(m.Path)
		if err != nil {
			return err
		}
		file, err := llvm.Open(name, text)
		if err != nil {
			return err
		}
		s.path, s.digest, s.file, s.reader = m.Path, protocol.Hash(xxhash.Sum64(text)), file, file.NewReader()
		s.text = text
	}
	if m.Digest != 0 && m.Digest != s.digest {
		return fmt.Errorf("%s changed during the run", name)
	}
	return nil
}

func (s *source) survey(m protocol.Module) (protocol.Survey, error) {
	if err := s.open(m); err != nil {
		return protocol.Survey{}, err
	}
	s.indices = nil
	f := s.pool.take(1)[0]
	survey := protocol.Survey{Digest: s.digest, Instructions: make([]int, len(s.file.Funcs)), DataBytes: new(dataBytes(s.file.Module))}
	for i := range s.file.Funcs {
		if err := s.reader.Read(i, f); err != nil {
			return protocol.Survey{}, err
		}
		survey.Instructions[i] = f.NumInsts()
		if f.Attrs().Has(ir.OptNone) {
			survey.Optnone++
		}
		if optimised.Marked(f) {
			survey.Optimised++
		}
	}
	s.pool[0] = new(ir.Func) // it has grown to fit the largest function
	return survey, nil
}

// read returns the functions at the given positions, which must not be edited.
func (s *source) read(m protocol.Module, indices []int) ([]*ir.Func, error) {
	if err := s.open(m); err != nil {
		return nil, err
	}
	if funcs, ok := s.held(indices); ok {
		return funcs, nil
	}
	s.indices, s.funcs = nil, s.pool.take(len(indices))
	for i, index := range indices {
		if index < 0 || index >= len(s.file.Funcs) {
			return nil, fmt.Errorf("%s has no function number %d", m.Path, index)
		}
		if err := s.reader.Read(index, s.funcs[i]); err != nil {
			return nil, err
		}
	}
	s.indices = indices
	return s.funcs, nil
}

func (s *source) held(indices []int) ([]*ir.Func, bool) {
	funcs := make([]*ir.Func, len(indices))
	for i, index := range indices {
		at, ok := slices.BinarySearch(s.indices, index) // a miss, if they are not sorted, costs only time
		if !ok {
			return nil, false
		}
		funcs[i] = s.funcs[at]
	}
	return funcs, true
}

// A pool lends functions for their memory.
type pool []*ir.Func

// take returns n functions, and ends all earlier loans.
func (p *pool) take(n int) []*ir.Func {
	// Or else every function of the pool would grow to the largest that it ever held.
	const keptValues = 2048
	for i, f := range *p {
		if f.NumValues() > keptValues {
			(*p)[i] = new(ir.Func)
		}
		f.Module = nil // let a closed module go
	}
	for len(*p) < n {
		*p = append(*p, new(ir.Func))
	}
	return (*p)[:n]
}
