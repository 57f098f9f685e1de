package worker

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/optbench/optbench/passes"
)

const module = `declare void @g()
declare void @llvm.assume(i1)
declare void @rt.check.nil(ptr)
declare ptr @rt.new(ptr, i64)

define void @small() {
  ret void
}

define ptr @f(ptr %p) {
  call void @rt.check.nil(ptr %p)
  call void @llvm.assume(i1 true)
  %v = load i32, ptr %p
  %dead = add i32 %v, 1
  br label %next
next:
  %o = call ptr @rt.new(ptr %p, i64 4)
  store i32 %v, ptr %o
  call void @g()
  ret ptr %o
}
`

// TestWireFormat spells out the messages, because other releases depend on
// their very text. In a reply, # stands for any number, hash or trace.
func TestWireFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("m.ll", []byte(module), 0o666); err != nil {
		t.Fatal(err)
	}
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	served := make(chan error)
	go func() { served <- serve(newWorker(passes.Builtin()), in, out) }()
	lines := bufio.NewScanner(replies)
	for _, exchange := range [][2]string{
		{`{"op":"setup","setup":{"pipelines":["dce,,"]}}`,
			`{"pipelines":[{"error":"expected a pass, not \",\"","column":5}]}`},
		{`{"op":"setup","setup":{"pipelines":["dce"],"codegen":"none","from_a_later_release":1}}`,
			`{"pipelines":[{"definition":"dce","steps":["dce"]}]}`},
		{`{"op":"survey","module":{"path":"m.ll"}}`,
			`{"survey":{"digest":"#","instructions":[1,8],"data_bytes":0}}`},
		{`{"op":"time","module":{"path":"m.ll"},"functions":[0,1],"skip":[{"function":1,"pipeline":0}]}`,
			`{"outputs":[{"results":[{"ns":#},{}]}]}`},
		{`{"op":"measure","module":{"path":"m.ll"},"functions":[1]}`,
			`{"inputs":[{"name":"Zg==","hash":"#","instructions":8}],"outputs":[{"results":[{"ns":#,"hash":"#","route":#,` +
				`"instructions":7,"blocks":2,"loads":1,"stores":1,"calls":1,"guards":1,"heap_allocations":1}],` +
				`"steps":[{"runs":1,"changed":1,"ns":#,"removed":1,"by_size":[0,0,0,0,#]}],"rewrites":[{"pass":"dce","rewrite":"dead-instruction","count":1}]}]}`},
		{`{"op":"trace","module":{"path":"m.ll"},"pairs":[{"function":0,"pipeline":0},{"function":1,"pipeline":0}]}`,
			`{"traces":["AA==","A#"],"sizes":[null,[7]]}`},
		{`{"op":"trace","module":{"path":"m.ll"},"pairs":[{"function":0,"pipeline":0}],"print":[0]}`,
			`{"traces":["AA=="],"sizes":[null],"listings":"KLUv/#"}`},
		{`{"op":"blame","module":{"path":"m.ll"},"pairs":[{"function":1,"pipeline":0}],"runs":1}`, `{}`},
		{`{"op":"check","module":{"path":"m.ll"},"pairs":[{"function":0,"pipeline":0}]}`,
			`{"checks":[{"hash":"#","verdict":"same","blocks":1,"blocks_reached":1,"executed_before":#,"executed":#}]}`},
		{`{"op":"convict","module":{"path":"m.ll"},"pairs":[{"function":1,"pipeline":0}]}`, `{}`},
		{`{"op":"emit","module":{"path":"m.ll"},"pairs":[{"function":0,"pipeline":0}],"path":"out.ll"}`, `{}`},
		{`{"op":"survey","module":{"path":"out.ll"}}`, `{"survey":{"digest":"#","instructions":[1,#],"data_bytes":0}}`},
		{`{"op":"time","module":{"path":"m.ll","digest":"0000000000000001"}}`, `{"error":"m.ll changed during the run"}`},
		{`{"op":"time","module":{"path":"m.ll"},"functions":[2]}`, `{"error":"m.ll has no function number 2"}`},
		{`{"op":"dance"}`, `{"error":"this worker does not know the operation \"dance\""}`},
	} {
		fmt.Fprintln(requests, exchange[0])
		want := "^" + strings.ReplaceAll(regexp.QuoteMeta(exchange[1]), "#", `[\w+/=]+`) + "$"
		if !lines.Scan() || !regexp.MustCompile(want).MatchString(lines.Text()) {
			t.Errorf("%s\n got %s\nwant %s", exchange[0], lines.Text(), exchange[1])
		}
	}
	if err := requests.Close(); err != nil {
		t.Fatal(err)
	}
	if err := <-served; err != nil {
		t.Error(err)
	}
}

func TestAWaitComesOffTheLongestStep(t *testing.T) {
	for sum, want := range map[int64]int64{100: 70, 9030: 9000, 20000: 9000, 24: 8, 0: 0} {
		if got := ceiling([]int64{10, 9000, 20}, sum); min(got, 9000) != want {
			t.Errorf("for a sum of %d: got %d, want %d", sum, got, want)
		}
	}
}
