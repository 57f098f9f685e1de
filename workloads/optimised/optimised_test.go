package optimised_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/workloads/optimised"
)

func count(t *testing.T, text []byte) (marked, functions int) {
	t.Helper()
	file, err := llvm.Open("test.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	reader, f := file.NewReader(), new(ir.Func)
	for i := range file.Funcs {
		if err := reader.Read(i, f); err != nil {
			t.Fatal(err)
		}
		if optimised.Marked(f) {
			marked++
		}
	}
	return marked, len(file.Funcs)
}

func TestMarked(t *testing.T) {
	for text, want := range map[string]int{
		"define void @f() unnamed_addr nounwind {\n call void @f()\n ret void\n}":     0,
		"define void @f() {\n %this = alloca ptr\n tail call void @f()\n ret void\n}": 0,
		"define void @f() {\n musttail call void @f()\n ret void\n}":                  0,
		"define void @f() {\n tail call void @f()\n ret void\n}":                      1,
		"define void @f() local_unnamed_addr {\n ret void\n}":                         1,
		"define void @f() #0 {\n ret void\n}\nattributes #0 = { nosync }":             1,
	} {
		if marked, _ := count(t, []byte(text)); marked != want {
			t.Errorf("%d marked, want %d, in:\n%s", marked, want, text)
		}
	}
}

func TestFrontEndsLeaveNoMarks(t *testing.T) {
	for _, path := range testenv.ReferenceCorpus(t) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if marked, functions := count(t, text); marked > 0 {
			t.Errorf("%s: %d of %d functions are marked", filepath.Base(path), marked, functions)
		}
	}
}

func TestOptLeavesMarks(t *testing.T) {
	text := testenv.Run(t, nil, testenv.LLVM(t, "opt"), "-O1", "-S", testenv.ReferenceFile(t, "xxhash.ll"))
	if marked, functions := count(t, text); !optimised.Likely(marked, functions) {
		t.Errorf("only %d of %d functions are marked", marked, functions)
	}
}
