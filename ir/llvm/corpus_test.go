package llvm

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
)

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return src
}

func mustParse(tb testing.TB, name string, src []byte) *ir.Module {
	tb.Helper()
	m, err := Parse(name, src, 2)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func mustPrint(tb testing.TB, m *ir.Module) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := Print(&out, m, 2); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

func requireSameText(t *testing.T, got, want []byte) {
	t.Helper()
	gotLines, wantLines := strings.Split(string(got), "\n"), strings.Split(string(want), "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d:\n got %.400s\nwant %.400s", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Fatalf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}

// asLLVMSeesIt verifies a module, and spells it in LLVM's own way.
func asLLVMSeesIt(t *testing.T, src []byte) []byte {
	t.Helper()
	return testenv.Run(t, src, testenv.LLVM(t, "opt"), "-S", "-passes=verify")
}

// checkRoundTrip is what every file must pass, whoever wrote it.
func checkRoundTrip(t *testing.T, path string) {
	src := readFile(t, path)
	m := mustParse(t, path, src)
	printed := mustPrint(t, m)
	again := mustParse(t, "printed.ll", printed)
	requireSameText(t, mustPrint(t, again), printed)

	var hasher ir.Hasher
	reread := again.Funcs()
	for i, f := range m.Funcs() {
		if hasher.Hash(f) != hasher.Hash(reread[i]) {
			t.Errorf("printing changed the hash of @%s", f.Name())
		}
	}
	requireSameText(t, asLLVMSeesIt(t, printed), asLLVMSeesIt(t, src))
}

func TestCorporaRoundTrip(t *testing.T) {
	for name, files := range map[string]func(testing.TB) []string{"reference": testenv.ReferenceCorpus, "public": testenv.PublicCorpus} {
		t.Run(name, func(t *testing.T) {
			for _, path := range files(t) {
				t.Run(filepath.Base(path), func(t *testing.T) { checkRoundTrip(t, path) })
			}
		})
	}
}

func TestCountsAgreeWithTheScript(t *testing.T) {
	for _, path := range testenv.ReferenceCorpus(t) {
		funcs, instructions := mustParse(t, path, readFile(t, path)).Funcs(), 0
		for _, f := range funcs {
			instructions += f.NumInsts()
		}
		want := testenv.Run(t, nil, testenv.Tool(t, "bash"), testenv.Root("scripts", "corpus", "count-instructions.sh"), path)
		if got := fmt.Sprintln(len(funcs), instructions); got != string(want) {
			t.Errorf("%s: functions and instructions: got %s, want %s", path, got, want)
		}
	}
}

// BenchmarkRead reads and verifies the reference corpus on one goroutine: a
// body at a time, as the commands do, and keeping all of them.
func BenchmarkRead(b *testing.B) {
	var sources [][]byte
	size := 0
	for _, path := range testenv.ReferenceCorpus(b) {
		sources = append(sources, readFile(b, path))
		size += len(sources[len(sources)-1])
	}
	run := func(name string, read func(src []byte) error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, src := range sources {
					if err := read(src); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
	run("streaming", readEachBody)
	run("keeping", func(src []byte) error {
		_, err := Parse("corpus.ll", src, 1)
		return err
	})
}

func readEachBody(src []byte) error {
	file, err := Open("corpus.ll", src)
	if err != nil {
		return err
	}
	reader, f := file.NewReader(), new(ir.Func)
	for i := range file.Funcs {
		if err := reader.Read(i, f); err != nil {
			return err
		}
	}
	return nil
}

func BenchmarkPrint(b *testing.B) {
	m := mustParse(b, "sqlite.ll", readFile(b, testenv.ReferenceFile(b, "sqlite.ll")))
	b.SetBytes(int64(len(mustPrint(b, m))))
	b.ReportAllocs()
	for b.Loop() {
		if err := Print(io.Discard, m, 1); err != nil {
			b.Fatal(err)
		}
	}
}
