package disassemble

import (
	"testing"

	"github.com/optbench/optbench/runner/internal/protocol"
)

func TestAssembly(t *testing.T) {
	const want = `0000  e800000000            call callee
0005  75f9                  jnz 0000
0007  c3                    ret
0008  0f                    .byte 0x0f
`
	if got := assembly([]byte("\xe8\x00\x00\x00\x00\x75\xf9\xc3\x0f"), []protocol.Link{{Offset: 1, Symbol: []byte("callee")}}); got != want {
		t.Errorf("got\n%s", got)
	}
}
