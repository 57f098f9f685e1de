package visible

import "testing"

const hostile = "é \x1b[2J\t\xff\u202e\n"

func TestEscape(t *testing.T) {
	if got, want := Escape(hostile, "\n"), `é \x1b[2J\t\xff\u202e`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMask(t *testing.T) {
	if got, want := Mask(hostile), "é \uFFFD[2J \uFFFD\uFFFD\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
