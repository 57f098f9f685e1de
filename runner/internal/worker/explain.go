package worker

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// names lists the definitions of a module without reading their bodies.
func (w *worker) names(m protocol.Module) (inputs []protocol.Input, err error) {
	if err := w.source.open(m); err != nil {
		return nil, err
	}
	for _, g := range w.source.file.Funcs {
		inputs = append(inputs, protocol.Input{Name: []byte(symbol(&ir.Func{Module: w.source.file.Module, Global: g}))})
	}
	return inputs, nil
}

// explain replays a pair, verifying and printing as it goes. With a limit on the runs of passes it makes no code.
func (w *worker) explain(request protocol.Request) (e protocol.Explanation, failed *protocol.Failure, err error) {
	if len(request.Pairs) != 1 {
		return e, nil, errors.New("explain takes exactly one pair")
	}
	inputs, err := w.inputsOf(request.Module, request.Pairs)
	if err != nil {
		return e, nil, err
	}
	var last protocol.Hash
	add := func(pass string, f *ir.Func) {
		stage := protocol.Stage{Pass: pass, Instructions: int64(f.NumInsts())}
		if hash := w.hash(f); hash != last {
			stage.Listing, last = string(w.lister.Append(nil, f)), hash
		}
		e.Stages = append(e.Stages, stage)
	}
	add("", inputs[0])
	if request.Runs < 0 {
		return e, nil, nil
	}
	failed = failure(w.replay(request.Pairs[0], inputs[0], request.Runs, func(step *passes.Step, f *ir.Func, _ bool) error {
		err := w.verifier.Verify(f)
		if err == nil {
			add(step.Text, f)
		}
		return err
	}))
	if failed == nil && request.Runs == 0 && w.backend != nil {
		failed = w.backend.explain(request.Pairs[0], &w.scratch, &e)
	}
	return e, failed, nil
}

func (b *backend) explain(pair protocol.Pair, f *ir.Func, e *protocol.Explanation) *protocol.Failure {
	b.status.Enter(protocol.PhaseLower, pair)
	if err := b.driver.Run(b.lower, f); err != nil {
		return failure(err)
	}
	b.status.Switch(protocol.PhaseCodegen)
	err := guarded(func() error {
		code, err := new(amd64.Generator).Compile(f.Clone())
		if e.Code = code.Bytes; err == nil {
			e.Links = links(f)
		}
		return err
	})
	if unsupported, ok := errors.AsType[*amd64.UnsupportedError](err); ok {
		e.NoCode = unsupported.Reason
	} else if err != nil {
		return &protocol.Failure{Status: protocol.Crash, Pass: protocol.CodegenPass, Message: err.Error()}
	}
	return nil
}

// links reads the relocations of an object file that has no other code than f's.
// It finds none if something else in the module cannot go into an object file.
func links(f *ir.Func) (found []protocol.Link) {
	for g, info := range f.Module.Globals() {
		if info.Kind != ir.GlobalFunc || info.IsDeclaration() || info.Linkage == ir.AvailableExternally {
			continue
		}
		linkage, visibility := info.Linkage, info.Visibility
		defer func() { info.Body, info.Linkage, info.Visibility = nil, linkage, visibility }()
		if g == f.Global {
			info.Body = f
		} else { // as if it were in another object of the executable, which leaves f's code as it is
			info.Linkage, info.Visibility = ir.AvailableExternally, "hidden"
		}
	}
	var object bytes.Buffer
	if amd64.WriteObject(&object, f.Module, 1) != nil {
		return nil
	}
	file, err := elf.NewFile(bytes.NewReader(object.Bytes()))
	if err != nil {
		return nil
	}
	symbols, _ := file.Symbols() // which leaves out number 0
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA || file.Sections[section.Info].Flags&elf.SHF_EXECINSTR == 0 { //nolint:misspell // ELF spells it so
			continue
		}
		var r elf.Rela64
		for entries := section.Open(); binary.Read(entries, binary.LittleEndian, &r) == nil; {
			target := symbols[elf.R_SYM64(r.Info)-1]
			if elf.ST_TYPE(target.Info) == elf.STT_SECTION {
				target.Name = fmt.Sprint("in ", file.Sections[target.Section].Name)
			}
			found = append(found, protocol.Link{Offset: int(r.Off), Symbol: []byte(target.Name)})
		}
	}
	return found
}
