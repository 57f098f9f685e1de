// Package llvm reads and prints the text form of LLVM IR, as LLVM 14 to 22 write it.
//
// Reading has two stages. [Open] finds where each top-level statement begins,
// stepping over function bodies by their braces alone, and then reads types,
// globals and metadata. After that the bodies are independent of one another:
// a [Reader] reads any of them at any time, and [Parse] reads all in parallel.
//
// The printer writes the dialect that was read, so LLVM sees the same module,
// except that typed pointers become ptr. Comments, use-list orders and ThinLTO
// summaries are not kept.
package llvm

import (
	"cmp"
	"math"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/textfile"
	"github.com/optbench/optbench/ir"
)

// A File is a module whose function bodies are still text.
type File struct {
	Module *ir.Module
	Funcs  []ir.Global // the functions that have a body, in order

	name, src    string
	bodies       []bodyPlace // parallel to Funcs
	types        map[string]ir.Type
	globals      map[string]ir.Global
	comdats      map[string]bool
	metadata     mdIndex
	hugeInts     hugeInts
	labels       map[string][]labelUse // by function: what blockaddress constants name
	labelNumbers map[[2]string]uint64
}

// A bodyPlace holds offsets in the source.
type bodyPlace struct{ params, brace, end int }

// Open reads everything in src but the bodies of its functions. name is for
// errors, which are of type [*Error]. The module refers to src, which must not
// be modified afterwards.
func Open(name string, src []byte) (file *File, err error) {
	defer catch(&err)
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(src), len(src)), "\uFEFF")
	if len(text) > math.MaxInt32 {
		return nil, &Error{File: name, Line: 1, Column: 1, Cause: "a file of IR can have at most 2 GiB"}
	}
	if strings.HasPrefix(text, "BC\xC0\xDE") {
		return nil, &Error{File: name, Line: 1, Column: 1, Cause: "this is bitcode, not text: llvm-dis converts it"}
	}
	if strings.Contains(text[:min(len(text), 2)], "\x00") {
		return nil, &Error{File: name, Line: 1, Column: 1, Cause: "this line has " + textfile.NULAdvice}
	}
	opened := &File{
		Module: ir.NewModule(), name: name, src: text,
		types: map[string]ir.Type{}, comdats: map[string]bool{},
		metadata: mdIndex{sparse: map[uint64]ir.MD{}},
	}
	top := moduleParser{parser: opened.newParser()}
	top.parse()
	return opened, nil
}

// BodySize returns the bytes of text in the body of Funcs[i], a guide to the work that it will take.
func (file *File) BodySize(i int) int { return file.bodies[i].end - file.bodies[i].brace }

// Parse is [Open] and then [File.ReadBodies].
func Parse(name string, src []byte, jobs int) (*ir.Module, error) {
	file, err := Open(name, src)
	if err != nil {
		return nil, err
	}
	if err := file.ReadBodies(jobs); err != nil {
		return nil, err
	}
	return file.Module, nil
}

// ReadBodies reads and verifies every body on up to jobs goroutines, and gives them
// to the module. Of several faults it reports the same one whatever jobs is.
func (file *File) ReadBodies(jobs int) error {
	bodies, faults := make([]*ir.Func, len(file.Funcs)), make([]error, len(file.Funcs))
	var next atomic.Int64
	var group errgroup.Group
	for range max(1, min(jobs, len(bodies))) {
		group.Go(func() error {
			reader, scratch := file.NewReader(), new(ir.Func)
			for i := int(next.Add(1) - 1); i < len(bodies); i = int(next.Add(1) - 1) {
				if faults[i] = reader.Read(i, scratch); faults[i] != nil {
					next.Store(int64(len(bodies))) // all earlier bodies are taken already
					return faults[i]
				}
				bodies[i] = scratch.Clone() // no room is wasted on growth
			}
			return nil
		})
	}
	if group.Wait() != nil {
		return cmp.Or(faults...)
	}
	for i, g := range file.Funcs {
		file.Module.GlobalInfo(g).Body = bodies[i]
	}
	return nil
}
