package main

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/atomicfile"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

// A tally is a total and its parts by name.
type tally struct {
	total int
	parts map[string]int
}

func (t *tally) add(name string, n int) {
	if t.parts == nil {
		t.parts = map[string]int{}
	}
	t.total += n
	t.parts[name] += n
}

// A side is what one optimiser made of one file.
type side struct {
	instructions, bytes tally // by function
	opcodes             tally
}

type output struct {
	file       string
	input      int
	ours, peer side
}

func compareOutputs(o options, paths []string) ([]output, error) {
	outputs := make([]output, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			if err := outputs[i].measure(o, path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			return nil
		})
	}
	return outputs, group.Wait()
}

func (out *output) measure(o options, path string) error {
	out.file = filepath.Base(path)
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	ours, err := out.optimise(o.passes, src)
	if err != nil {
		return err
	}
	peer, err := runCached(src, "opt-22", o.peerFlags...)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(out.file, ".ll")
	return errors.Join(out.ours.measure(o, stem+".ours.ll", ours), out.peer.measure(o, stem+".llvm.ll", peer))
}

func (out *output) optimise(text string, src []byte) ([]byte, error) {
	registry := passes.Builtin()
	pipeline, err := registry.Parse(text)
	if err != nil {
		return nil, err
	}
	m, err := llvm.Parse(out.file, src, 1)
	if err != nil {
		return nil, err
	}
	for _, f := range m.Funcs() {
		out.input += f.NumInsts()
	}
	if err := passes.NewDriver(registry).RunModule(pipeline, m, 1); err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	err = llvm.Print(&printed, m, 1)
	return printed.Bytes(), err
}

// measure reads printed IR back, so that both sides are verified and counted alike.
func (s *side) measure(o options, name string, text []byte) error {
	if o.keep != "" {
		if err := errors.Join(os.MkdirAll(o.keep, 0o755), os.WriteFile(filepath.Join(o.keep, name), text, 0o644)); err != nil {
			return err
		}
	}
	m, err := llvm.Parse(name, text, 1)
	if err != nil {
		return err
	}
	for _, f := range m.Funcs() {
		s.instructions.add(f.Name(), f.NumInsts())
		s.countOpcodes(f)
	}
	if !o.bytes {
		return nil
	}
	object, err := runCached(text, "llc-22", "-O2", "-filetype=obj")
	if err != nil {
		return err
	}
	return s.countBytes(object)
}

func (s *side) countOpcodes(f *ir.Func) {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpCondBr {
				s.opcodes.add("br i1", 1)
			} else if !f.IsMarker(v) {
				s.opcodes.add(f.Op(v).String(), 1)
			}
		}
	}
}

// countBytes totals the executable sections, with the padding between functions.
func (s *side) countBytes(object []byte) error {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC {
			s.bytes.add(symbol.Name, int(symbol.Size))
		}
	}
	s.bytes.total = 0
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			s.bytes.total += int(section.Size)
		}
	}
	return nil
}

// runCached returns what a tool of LLVM writes for an input, running it only
// if this version has not seen the input with these arguments.
func runCached(input []byte, tool string, args ...string) ([]byte, error) {
	version, err := execute(exec.Command(tool, "--version"))
	if err != nil {
		return nil, err
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, "optbench", "peer")
	path := filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q %x", version, args, sha256.Sum256(input)))))
	if out, err := os.ReadFile(path); err == nil {
		return out, nil
	}
	cmd := exec.Command(tool, args...)
	cmd.Stdin = bytes.NewReader(input)
	out, err := execute(cmd)
	if err != nil {
		return nil, err
	}
	return out, atomicfile.Write(path, out)
}

func execute(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2000s", cmd, err, &stderr)
	}
	return out, nil
}
