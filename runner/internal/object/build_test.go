package object

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

// output runs a program that takes -o, and returns what it wrote.
func output(tb testing.TB, stdin, program string, args ...string) []byte {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "out")
	testenv.Run(tb, []byte(stdin), program, append([]string{"-o", path}, args...)...)
	return load(tb, path)
}

func load(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func save(tb testing.TB, name string, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, data, 0o666); err != nil {
		tb.Fatal(err)
	}
	return path
}

func clang(tb testing.TB, source, target string, args ...string) []byte {
	tb.Helper()
	return output(tb, source, testenv.LLVM(tb, "clang"), append(append([]string{"--target=" + target, "-w", "-O2", "-c", "-xc"}, args...), "-")...)
}

func llc(tb testing.TB, module, triple string, args ...string) []byte {
	tb.Helper()
	return output(tb, module, testenv.LLVM(tb, "llc"), append(args, "-mtriple="+triple, "-filetype=obj")...)
}

func assemble(tb testing.TB, source, triple string) []byte {
	tb.Helper()
	return output(tb, source, testenv.LLVM(tb, "llvm-mc"), "-triple="+triple, "-filetype=obj")
}

// nativeGCC returns a GCC that makes ELF for x86-64.
func nativeGCC(tb testing.TB) string {
	tb.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		tb.Skip("it needs a GCC for Linux on x86-64")
	}
	return testenv.Tool(tb, "gcc")
}

func gcc(tb testing.TB, source string, args ...string) []byte {
	tb.Helper()
	return output(tb, source, nativeGCC(tb), append(args, "-w", "-xc", "-")...)
}

func mustRead(tb testing.TB, data []byte) *File {
	tb.Helper()
	file, err := Read(data)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func row(tb testing.TB, file *File, name string) *Function {
	tb.Helper()
	for i := range file.Functions {
		if file.Functions[i].Name == name {
			return &file.Functions[i]
		}
	}
	tb.Fatalf("no row %q in %v", name, sizes(file))
	return nil
}

func sizes(file *File) map[string]int64 {
	all := map[string]int64{}
	for _, f := range file.Functions {
		all[f.Name] = f.CodeBytes
	}
	return all
}

func names(file *File) []string {
	var all []string
	for _, f := range file.Functions {
		if f.Name != Unowned {
			all = append(all, f.Name)
		}
	}
	return all
}

func codeBytes(file *File) (sum int64) {
	for _, f := range file.Functions {
		sum += f.CodeBytes
	}
	return sum
}
