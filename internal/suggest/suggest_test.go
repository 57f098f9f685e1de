package suggest

import "testing"

func TestNearest(t *testing.T) {
	passes := []string{"O1", "O2", "gvn", "mem2reg", "dce"}
	for name, want := range map[string]string{"mem2regs": "mem2reg", "o2": "O2", "gnv": "gvn", "DCE": "dce", "O3": "O1"} {
		if got := Nearest(name, passes); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
	if got := Nearest("x", nil); got != "" {
		t.Errorf("with no candidates, got %q", got)
	}
}
