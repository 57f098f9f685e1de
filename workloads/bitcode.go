package workloads

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/workloads/internal/bitcode"
)

// DescribeBitcode says, for an error message, what wrote the bitcode in a file and
// what [ReadFile] turns it into text with. It returns "" if there is no bitcode that can be read.
func DescribeBitcode(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // nothing was written
	d := decoder{MaxModuleBytes}
	data, err := d.unpack(file, 0)
	if err != nil || !bitcode.Is(data) {
		return ""
	}
	_, program, err := d.disassemble(data)
	if err != nil {
		return ""
	}
	producer := cmp.Or(bitcode.Producer(data), "an unknown producer")
	return fmt.Sprintf("bitcode of %s that %s turned into text", producer, program)
}

// disassemble returns the text of bitcode, and the program that made it.
func (d decoder) disassemble(data []byte) (text []byte, by disassembler, err error) {
	var failures []error
	for _, program := range disassemblers(majorVersion(bitcode.Producer(data))) {
		text, err := d.disassembleWith(program.path, data)
		if err == nil {
			return text, program, nil
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		return nil, by, errors.New("this is bitcode, which needs llvm-dis: put it on PATH, or name it in LLVM_DIS")
	}
	return nil, by, errors.Join(failures...)
}

func (d decoder) disassembleWith(program string, data []byte) ([]byte, error) {
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }() // which ends a program that has more to say
	go func() {
		command := process.Command{Words: []string{program, "-o", "-", "-"}, Stdin: bytes.NewReader(data), Stdout: writer}
		writer.CloseWithError(command.Run(context.Background()))
	}()
	return d.readAll(program, reader, 0)
}

// A disassembler is an llvm-dis.
type disassembler struct {
	path    string
	version int // 0 if it is not known
}

func (d disassembler) String() string {
	if d.version == 0 {
		return filepath.Base(d.path)
	}
	return fmt.Sprintf("%s of LLVM %d", filepath.Base(d.path), d.version)
}

// The versions of LLVM to look for. The reader knows no text older than the oldest.
const oldestLLVM, newestLLVM = 14, 40

// disassemblers returns the programs to try on bitcode of a version of LLVM.
// Each later version reads it too, but writes text that the tools which go with
// the bitcode may refuse. So the nearest comes first, and earlier ones come last.
func disassemblers(producer int) (programs []disassembler) {
	if program := os.Getenv("LLVM_DIS"); program != "" {
		return []disassembler{{path: program}}
	}
	for version := oldestLLVM; version <= newestLLVM; version++ {
		if path, err := process.Find("", "llvm-dis-"+strconv.Itoa(version)); err == nil {
			programs = append(programs, disassembler{path, version})
		}
	}
	if path, err := process.Find("", "llvm-dis"); err == nil {
		said, _ := process.Command{Words: []string{path, "--version"}}.Output(context.Background()) // or else it is tried last
		programs = append(programs, disassembler{path, majorVersion(string(said))})
	}
	wanted := max(producer, oldestLLVM)
	distance := func(d disassembler) int {
		if d.version < wanted {
			return newestLLVM + wanted - d.version
		}
		return d.version - wanted
	}
	slices.SortStableFunc(programs, func(a, b disassembler) int { return cmp.Compare(distance(a), distance(b)) })
	return programs
}

// llvmVersion matches both "LLVM19.1.7" and "Debian LLVM version 19.1.7".
var llvmVersion = regexp.MustCompile(`LLVM(?: version )?(\d{1,3})\.`)

// majorVersion returns that of the LLVM which text names, or 0.
func majorVersion(text string) int {
	match := llvmVersion.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(match[1]) // it has at most three digits
	return version
}
