package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/workloads"
)

// inFile is the copy of a module of IR, in a command's scratch folder.
const inFile = "in.ll"

// An input is the file that a command is to read.
type input struct {
	path     string
	original fs.FileInfo // if it is the user's own file, and no copy
}

// provide gives IR as a copy in plain text. A source stays where it is, among its neighbours
// and under a path that is the same in every run, since a compiler may write that into its output.
func (e *Engine) provide(folder scratch.Folder, m *engine.Module) (input, error) {
	read, name, isCopy := workloads.ReadFile, inFile, true
	if m.Source != nil {
		read = workloads.ReadSource
		name, isCopy = workloads.UnpackedName(m.File.Path)
	}
	data, err := read(m.File.Path)
	if err != nil {
		return input{}, err
	}
	if m.File.Digest != 0 && m.File.Digest != protocol.Hash(xxhash.Sum64(data)) {
		return input{}, fmt.Errorf("%s changed during the run", m.File.Name)
	}
	if !isCopy {
		info, err := os.Stat(m.File.Path)
		return input{m.File.Path, info}, err
	}

	if m.Source == nil && e.Config.Optnone == config.OptimizeOptnone {
		output.BlankOptnone(data)
	}
	if name == e.format.File {
		name = "in." + name
	}
	path := folder.Path(name)
	return input{path: path}, os.WriteFile(path, data, 0o600)
}

// checkUntouched stops a run at the first source that its command has written to.
func (in input) checkUntouched() error {
	if in.original == nil {
		return nil
	}
	now, err := os.Stat(in.path)
	if err != nil || now.Size() != in.original.Size() || !now.ModTime().Equal(in.original.ModTime()) {
		return errors.New(in.path + " changed while the command ran; a command must only read {in}, which for a source is the file itself")
	}
	return nil
}
