package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/process"
)

// Before LLVM 15, opt does not read the opaque pointers that optbench's IR has.
const oldestLLVM, newestLLVM = 15, 40

// A toolchain is an installed LLVM.
type toolchain struct {
	major    int
	bin      string
	cmakeDir string
}

// findToolchain returns the LLVM of --llvm-config, or else that which the plugin's build
// uses, or else the one on PATH, or else the newest of those that are named by version.
func (p *project) findToolchain(ctx context.Context, b cmakeBuild) (toolchain, error) {
	if p.LLVMConfig != "" {
		return askLLVMConfig(ctx, p.LLVMConfig)
	}
	if dir, err := filepath.EvalSymlinks(b.cache["LLVM_DIR"]); err == nil && filepath.IsAbs(dir) {
		// That is PREFIX/lib/cmake/llvm.
		if program := filepath.Join(dir, "../../../bin/llvm-config"); exists(program) {
			return askLLVMConfig(ctx, program)
		}
	}
	programs := []string{"llvm-config"}
	for version := newestLLVM; version >= oldestLLVM; version-- {
		programs = append(programs, "llvm-config-"+strconv.Itoa(version))
	}
	for _, program := range programs {
		if t, err := askLLVMConfig(ctx, program); err == nil {
			return t, nil
		}
	}
	return toolchain{}, fmt.Errorf("a plugin needs LLVM %d or later, and no such llvm-config is on PATH: install one, or name it with --llvm-config", oldestLLVM)
}

func askLLVMConfig(ctx context.Context, program string) (toolchain, error) {
	out, err := process.Command{Words: []string{program, "--version", "--bindir", "--cmakedir"}}.Output(ctx)
	if err != nil {
		return toolchain{}, fmt.Errorf("%s: %w", program, err)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	digits, _, _ := strings.Cut(lines[0], ".")
	major, err := strconv.Atoi(digits)
	switch {
	case err != nil || len(lines) != 3:
		return toolchain{}, errors.New(program + " does not answer as llvm-config does")
	case major < oldestLLVM:
		return toolchain{}, fmt.Errorf("%s is of LLVM %d, and a plugin needs %d or later", program, major, oldestLLVM)
	}
	return toolchain{major: major, bin: lines[1], cmakeDir: lines[2]}, nil
}

// tool returns a name on PATH for one of its programs, which holds on other machines too, or else its path.
func (t toolchain) tool(name string) string {
	path := filepath.Join(t.bin, name)
	wanted, _ := os.Stat(path) // nothing is the same as a file that is missing
	for _, short := range []string{name + "-" + strconv.Itoa(t.major), name} {
		found, _ := process.Find("", short)
		if info, err := os.Stat(found); err == nil && os.SameFile(info, wanted) {
			return short
		}
	}
	return path
}
