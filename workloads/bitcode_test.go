package workloads

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/workloads/internal/bitcode"
)

// How bitcode begins, up to the end of the producer's name.
const (
	fromLLVM19 = "\x42\x43\xC0\xDE\x35\x14\x00\x00\x05\x00\x00\x00\x62\x0C\x30\x24\x4A\x59\xBE\x66\xDD\xFB\xB5\xBF\x03"
	fromRust   = "\x42\x43\xC0\xDE\x35\x14\x00\x00\x05\x00\x00\x00\x62\x0C\x30\x1C\xC1\xC3\x0A\xAC\x60\x0B\xAD\x20\x07\x70\xE0\x06\x71\xE0\x06\x75\xD0\x06\xF2\x50\x0F\xF3\x40\x0F"
)

func TestProducer(t *testing.T) {
	wrapper := "\xDE\xC0\x17\x0B\x00\x00\x00\x00\x14\x00\x00\x00" + strings.Repeat("\x00", 8)
	for data, want := range map[string]string{
		fromLLVM19: "LLVM19.1.7", wrapper + fromLLVM19: "LLVM19.1.7", fromRust: "LLVM20.1.5-rust",
	} {
		if got := bitcode.Producer([]byte(data)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for n := range len(data) {
			if got := bitcode.Producer([]byte(data[:n])); got != "" {
				t.Errorf("got %q from the first %d bytes", got, n)
			}
		}
	}
}

func TestDisassemblerFitsTheBitcode(t *testing.T) {
	t.Setenv("LLVM_DIS", "")
	for _, c := range []struct {
		installed map[string]int
		want      int
	}{
		{map[string]int{"llvm-dis": 22, "llvm-dis-22": 22, "llvm-dis-19": 19, "llvm-dis-18": 18}, 19},
		{map[string]int{"llvm-dis": 19, "llvm-dis-22": 22}, 19},
		{map[string]int{"llvm-dis": 14, "llvm-dis-22": 22, "llvm-dis-20": 20}, 20},
		{map[string]int{"llvm-dis": 14, "llvm-dis-18": 18}, 18},
	} {
		dir := t.TempDir()
		for name, version := range c.installed {
			script := fmt.Appendf(nil, "#!/bin/sh\necho '; LLVM version %d.1.0'\n", version)
			if err := os.WriteFile(filepath.Join(dir, name), script, 0o700); err != nil {
				t.Fatal(err)
			}
		}
		t.Setenv("PATH", dir)
		got, err := Decode("in.bc", strings.NewReader(fromLLVM19))
		if !bytes.Contains(got, fmt.Appendf(nil, "version %d.", c.want)) {
			t.Errorf("among %v: got %q and %v, want version %d", c.installed, got, err, c.want)
		}
	}
}
