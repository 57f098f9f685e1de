package output

import (
	"strings"
	"testing"
)

func TestOnlyTheAttributeIsBlanked(t *testing.T) {
	const module = `; an "optnone comment
/* " optnone */
$optnone = comdat any
@optnone = constant [9 x i8] c" optnone ", !optnone !0
define void @f.optnone(i8 %optnone) noinline XXXXXXX{
optnone:
  br label %optnone
}
attributes #0 = {XXXXXXX noinline "optnone"}
attributes #1 = { noinline	XXXXXXX}
declare void @g() noinline XXXXXXX`
	text := []byte(strings.ReplaceAll(module, "XXXXXXX", "optnone"))
	if BlankOptnone(text); string(text) != strings.ReplaceAll(module, "XXXXXXX", "       ") {
		t.Errorf("got\n%s", text)
	}
}
