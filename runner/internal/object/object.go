package object

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/native"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
	"github.com/optbench/optbench/runner/internal/object/internal/wasm"
)

// Unowned is the Name of the row for code that belongs to no function.
const Unowned = "(outside functions)"

// A File is an object, a linked program or an archive.
type File struct {
	// Functions have unique names, and are sorted by them. Unowned comes last, if it has any bytes.
	Functions []Function
	// DataBytes is the size of every section that is loaded and is not code: constants,
	// jump tables, initialised, zeroed, common and thread-local variables, unwind and
	// exception tables, and in a linked file the tables of the loader. Debug information,
	// symbols, an object's relocations and Mach-O's __compact_unwind are not loaded.
	// In WebAssembly it is the contents of the data segments.
	//
	// For ELF, this and all the CodeBytes add up to the total of size --common.
	// That program counts constants and unwind tables as text, where this counts them as data.
	DataBytes int64

	prefix             string
	bySymbol, bySource map[string]*Function
}

// A Function is one function of the source, with all that compilers made of it.
type Function struct {
	Name         string   // without the format's prefix or a calling convention's decoration, but still mangled
	Parts        []string // the symbols that were grouped into it, as the file has them
	CodeBytes    int64    // 0 only for a function that has no code
	Instructions int64    // machine instructions, or -1 where they are not decoded
	Listing      []byte   // the name, and then a line for each label and each instruction
}

// Read finds the format from the data, which it neither changes nor keeps. It may be called concurrently.
func Read(data []byte) (file *File, err error) {
	// Package debug is not hardened against damaged files, and says so.
	defer func() {
		if cause := recover(); cause != nil {
			file, err = nil, fmt.Errorf("the object is damaged: %v", cause)
		}
	}()
	return read(data)
}

// An object is a whole file, or a member of an archive.
type object struct {
	*symbol.Contents
	member string
}

func read(data []byte) (*File, error) {
	if bytes.HasPrefix(data, []byte(archiveMagic)) {
		objects, err := readArchive(data)
		if err != nil {
			return nil, err
		}
		return newFile(objects), nil
	}
	contents, err := readObject(data)
	if err != nil {
		return nil, err
	}
	return newFile([]object{{Contents: contents}}), nil
}

func readObject(data []byte) (*symbol.Contents, error) {
	switch {
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return readImage("ELF", image.ReadELF, data)
	case image.IsMachO(data):
		return readImage("Mach-O", image.ReadMachO, data)
	case image.IsCOFF(data):
		return readImage("COFF", image.ReadCOFF, data)
	case bytes.HasPrefix(data, []byte(wasm.Magic)):
		contents, err := wasm.Read(data)
		if err != nil {
			return nil, fmt.Errorf("reading WebAssembly: %w", err)
		}
		return contents, nil
	}
	return nil, whyNot(data)
}

func readImage(format string, parse func([]byte) (*image.Image, error), data []byte) (*symbol.Contents, error) {
	m, err := parse(data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", format, err)
	}
	return native.Read(m), nil
}

// What compilers write in the place of an object, by how it starts.
var otherFormats = []struct{ magic, explanation string }{
	{"BC\xc0\xde", bitcode},
	{"\xde\xc0\x17\x0b", bitcode},
	{"go object ", "it is in the private format of Go's compiler: measure a linked program, from go build or go test -c"},
	{"!<thin>\n", "it is a thin archive, which does not hold its members"},
	{"\xca\xfe\xba\xbe", "it is a universal binary or a Java class: compile for one architecture"},
}

const bitcode = "it is LLVM bitcode and no machine code: drop -flto or -emit-llvm"

func whyNot(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	for _, format := range otherFormats {
		if bytes.HasPrefix(data, []byte(format.magic)) {
			return errors.New(format.explanation)
		}
	}
	return fmt.Errorf("it is not ELF, Mach-O, COFF, WebAssembly or an archive: it starts with %q", data[:min(len(data), 16)])
}

// Named returns what llc made of the function that has this name in LLVM IR, or nil.
//
// That is its symbol with the parts that a code generator splits off, such as f.cold
// and funclets. Clones such as f.specialized.1 are functions of their own in IR, so
// where f has any, the result is only a share of a row of Functions.
func (f *File) Named(irName string) *Function {
	if literal, isLiteral := strings.CutPrefix(irName, "\x01"); isLiteral {
		return f.bySymbol[literal]
	}
	return cmp.Or(
		f.bySymbol[f.prefix+irName],
		f.bySource[irName],
		f.bySymbol[".L"+irName], // with private linkage
		f.bySymbol["l_"+irName], // the same, in Mach-O
	)
}
