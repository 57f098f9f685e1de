package shrink

import "testing"

func TestUndefined(t *testing.T) {
	for body, want := range map[string]int{
		"%v = load i32, ptr %p\n  store ptr null, ptr %p\n  call void @g(i32 0)": 0,
		"%v = load i32, ptr null\n  %q = udiv i32 %v, 0":                         2,
		"call void @g(i64 0)": 1,
		"br label %b\nb:\n  %q = phi ptr [ null, %entry ]\n  store i32 1, ptr %q": 1,
	} {
		text := "declare void @g(i32)\ndefine void @f(ptr %p) {\nentry:\n  " + body + "\n  ret void\n}\n"
		if got := Undefined([]byte(text)); got != want {
			t.Errorf("got %d, want %d, in\n%s", got, want, text)
		}
	}
}
