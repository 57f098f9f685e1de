package object

import (
	"bytes"
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

func TestErrorsNameTheCause(t *testing.T) {
	const header = "member.o/       0           0     0     644     "
	for data, cause := range map[string]string{
		"":                                      "empty",
		"\t.text\n":                             `starts with "\t.text\n"`,
		"\x7fELF":                               "reading ELF: the file is cut short",
		"\xcf\xfa\xed\xfe":                      "reading Mach-O: the file is cut short",
		"MZ" + strings.Repeat(".", 99):          "no PE header",
		"BC\xc0\xde":                            "bitcode",
		"!<thin>\n":                             "thin archive",
		"\x00asm\x0d\x00\x01\x00":               "not a core module",
		linkedWasm[:len(linkedWasm)-1]:          "section 11: something in it is cut short",
		archiveMagic + header + "9":             "header of a member",
		archiveMagic + header + "9         `\n": "runs past the end",
		archiveMagic + header + "10        `\ngo object ": "member.o in the archive: it is in the private format of Go's compiler",
	} {
		if _, err := Read([]byte(data)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", data, err, cause)
		}
	}
}

func TestObjectWithoutMachineCodeIsAnError(t *testing.T) {
	if _, err := Read(gcc(t, subjects, "-c", "-O2", "-flto")); err == nil || !strings.Contains(err.Error(), "-flto") {
		t.Errorf("got %v", err)
	}
}

func TestReadLeavesItsInputAlone(t *testing.T) {
	for _, target := range []string{"i686-linux", "x86_64-apple-macos", "aarch64-windows-msvc", "wasm32"} {
		data := clang(t, subjects, target)
		original := bytes.Clone(data)
		mustRead(t, data)
		if !bytes.Equal(data, original) {
			t.Errorf("%s: the data was changed", target)
		}
	}
}

// Disassembled text is cached for the whole process, so this is one for the race detector.
func TestConcurrentReads(t *testing.T) {
	data := clang(t, subjects, "aarch64-linux", "-O0")
	var files [4]*File
	var errs [len(files)]error
	var readers sync.WaitGroup
	for i := range files {
		readers.Go(func() { files[i], errs[i] = Read(data) })
	}
	readers.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	for _, file := range files[1:] {
		sameListings(t, files[0], file, names(files[0]))
	}
}

// FuzzRead goes round Read's guard against panics, which is there for package debug.
func FuzzRead(f *testing.F) {
	f.Add([]byte(linkedWasm))
	f.Add([]byte(archiveMagic + "#1/2            0           0     0     644     10        `\nab" + linkedWasm[:8]))
	if _, err := exec.LookPath("clang-22"); err == nil && runtime.GOOS == "linux" && runtime.GOARCH == "amd64" {
		for _, target := range targets {
			f.Add(clang(f, subjects, target))
		}
		f.Add(gcc(f, subjects, "-O2", "-shared", "-fPIC", "-nostdlib", "-Wl,-z,noseparate-code,-z,norelro"))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := read(data)
		if err != nil {
			return
		}
		if len(sizes(file)) != len(file.Functions) || file.DataBytes < 0 || codeBytes(file) > 2*int64(len(data)) {
			t.Errorf("%d bytes of data, and the rows %v", file.DataBytes, names(file))
		}
		for _, function := range file.Functions {
			if function.CodeBytes < 0 || function.Instructions > function.CodeBytes {
				t.Errorf("%s has %d instructions in %d bytes", function.Name, function.Instructions, function.CodeBytes)
			}
		}
	})
}

func benchmarkRead(b *testing.B, data []byte) {
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		mustRead(b, data)
	}
}

func BenchmarkReadSmall(b *testing.B) {
	for _, target := range []string{"x86_64-linux", "arm64-apple-macos", "x86_64-windows-msvc", "wasm32"} {
		b.Run(target, func(b *testing.B) { benchmarkRead(b, clang(b, subjects, target)) })
	}
}

func BenchmarkReadSQLite(b *testing.B) {
	benchmarkRead(b, output(b, "", testenv.LLVM(b, "llc"), "-O0", "-filetype=obj", testenv.ReferenceFile(b, "sqlite.ll")))
}
