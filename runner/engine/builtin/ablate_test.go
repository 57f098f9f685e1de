package builtin

import (
	"testing"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

func TestWithoutAgreesWithTheParser(t *testing.T) {
	for _, text := range []string{"O2", "dce", "fixpoint(dce,fixpoint(gvn)),gvn,fixpoint(cleanup,dce)", "switch-lower<min-table=7>,dce"} {
		p, err := passes.Builtin().Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range p.Steps() {
			want := p.Without(func(s passes.Step) bool { return s.Name == step.Name }).String()
			if got := without(p.String(), step.Name); got != want {
				t.Errorf("%s without %s: got %s, want %s", text, step.Name, got, want)
			}
		}
	}
}

func TestDisassemble(t *testing.T) {
	const want = `0000  e800000000            call callee
0005  75f9                  jnz 0000
0007  c3                    ret
0008  0f                    .byte 0x0f
`
	if got := disassemble([]byte("\xe8\x00\x00\x00\x00\x75\xf9\xc3\x0f"), []protocol.Link{{Offset: 1, Symbol: []byte("callee")}}); got != want {
		t.Errorf("got\n%s", got)
	}
}
