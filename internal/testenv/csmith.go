package testenv

import (
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// A Csmith is the source of a random C program without undefined behaviour,
// which prints a checksum of its variables.
type Csmith []byte

// NewCsmith returns the program of a seed.
func NewCsmith(tb testing.TB, seed int) Csmith {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), Tool(tb, "csmith"), "--seed", strconv.Itoa(seed), "--no-argc")
	cmd.Dir = tb.TempDir() // it leaves a file behind
	source, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v", cmd, err)
	}
	return source
}

// Clang compiles the program with more arguments, and returns the standard
// output. Csmith reads unions through pointers, so aliasing is not strict.
func (c Csmith) Clang(tb testing.TB, args ...string) []byte {
	tb.Helper()
	return Run(tb, c, LLVM(tb, "clang"), append(args, "-w", "-fno-strict-aliasing", "-I/usr/include/csmith", "-x", "c", "-")...)
}

// IR returns the program as an optimiser receives it.
func (c Csmith) IR(tb testing.TB) []byte {
	tb.Helper()
	return c.Clang(tb, "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-")
}

// Output returns what the program prints when built without optimisation.
// Some never end: after a second, ended is false.
func (c Csmith) Output(tb testing.TB) (output []byte, ended bool) {
	tb.Helper()
	program := filepath.Join(tb.TempDir(), "native")
	c.Clang(tb, "-o", program)
	ctx, cancel := context.WithTimeout(tb.Context(), time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, program).Output()
	if err != nil && ctx.Err() == nil {
		tb.Fatalf("the unoptimised Csmith program failed: %v", err)
	}
	return output, err == nil
}
