package irtext

import (
	"slices"
	"testing"
)

func TestTokens(t *testing.T) {
	var names []string
	for token := range Tokens(`  %r = call i32 @"a\22 b\\"(ptr @f.1, ptr @c"@x;"), !note "@y" ; @z`, "@") {
		names = append(names, token.Name())
	}
	if want := []string{`a" b\`, "f.1", `c"@x;"`}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestOpcode(t *testing.T) {
	for line, want := range map[string]string{
		`  %"a = b" = add i32 %x, 1`: "add", "  %1 = tail call i32 @f()": "call", "  unreachable\n": "unreachable",
		"loop:": "", "    i32 1, label %a": "", "  ]": "", "          cleanup": "", "    #dbg_value(i32 0)": "", "": "",
	} {
		if got := Opcode(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
