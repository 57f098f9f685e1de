package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"O1", "O2", "gvn", "mem2reg", "dce", "sccp", "accepted", "reassociate"}
	for name, want := range map[string]string{
		"mem2regs": "mem2reg", "o2": "O2", "gnv": "gvn", "DCE": "dce", "scp": "sccp", "reasosiat": "reassociate",
		"licm": "", "executed": "", "O7": "", "x": "", "": "", "gvn-hoist": "", strings.Repeat("gvn", 1000): "",
	} {
		if got := Nearest(name, names); got != want {
			t.Errorf("Nearest(%.20q) = %q, want %q", name, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("gnv", []string{"gvn"}); got != `; did you mean "gvn"?` {
		t.Errorf("near a name, got %q", got)
	}
	if got := Hint("gnv", nil); got != "" {
		t.Errorf("with no candidates, got %q", got)
	}
}
