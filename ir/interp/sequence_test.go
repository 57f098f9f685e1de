package interp_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
)

func TestStateIsKeptBetweenCalls(t *testing.T) {
	const pair = "@x = internal global {i32, i32} {i32 1, i32 2}\n" +
		"define void @set(i32 %v) { store i32 %v, ptr getelementptr (i8, ptr @x, i64 4) ret void }\n" +
		"define i32 @get() { %v = load i32, ptr getelementptr (i8, ptr @x, i64 4) ret i32 %v }\n"
	const flag = "@x = internal global i32 0\n" +
		"define void @set() { store i32 7, ptr @x ret void }\n" +
		"define i32 @get() { %v = load i32, ptr @x ret i32 %v }\n"
	const shrunk = "@x = internal global i1 false\n" +
		"define void @set() { store i1 true, ptr @x ret void }\n" +
		"define i32 @get() { %b = load i1, ptr @x %v = select i1 %b, i32 7, i32 0 ret i32 %v }\n"
	const split = "@x.0 = internal global i32 1\n@x.1 = internal global i32 2\n" +
		"define void @set(i32 %v) { store i32 %v, ptr @x.1 ret void }\n" +
		"define i32 @get() { %v = load i32, ptr @x.1 ret i32 %v }\n"
	const removed = "define void @set() { ret void }\ndefine i32 @get() { ret i32 0 }\n"
	const wrappers = "define void @put() { call void @set() ret void }\ndefine i32 @take() { %v = call i32 @get() ret i32 %v }\n"
	const lent = "@x = internal global i32 0\n" +
		"define internal void @fill(ptr %p) { store i32 7, ptr %p ret void }\n" +
		"define void @set() { call void @fill(ptr @x) ret void }\n" +
		"define i32 @get() { %v = load i32, ptr @x ret i32 %v }\n"
	const once = "@x = internal global i32 0\ndefine i32 @main() { %v = load i32, ptr @x store i32 7, ptr @x ret i32 %v }\n"
	hidden := func(module string) string {
		return strings.ReplaceAll(module, "define ", "define internal ") + wrappers
	}

	for name, c := range map[string]struct{ before, after, want string }{
		"removed":                   {flag, removed, "get: it differs after a call of @set, which may write @x: at event 1, the original returns 7"},
		"rightly removed":           {strings.Replace(flag, "i32 7", "i32 0", 1), removed, ""},
		"left unused":               {flag, "@x = internal global i32 0\n" + removed, "get: it differs after a call of @set"},
		"read as its first value":   {flag, strings.Replace(flag, "ret i32 %v", "ret i32 0", 1), "get: it differs after a call of @set"},
		"kept":                      {flag, flag, ""},
		"shrunk":                    {flag, shrunk, ""},
		"to the wrong value":        {flag, strings.Replace(shrunk, "i32 7", "i32 1", 1), "get: it differs after a call of @set"},
		"split":                     {pair, split, ""},
		"into the wrong part":       {pair, strings.Replace(split, "%v, ptr @x.1", "%v, ptr @x.0", 1), "get: it differs after a call of @set"},
		"behind internal callees":   {hidden(flag), hidden(removed), "take: it differs after a call of @put"},
		"written through a pointer": {lent, removed, "get: it differs after a call of @set"},
		"wrong by itself":           {flag, strings.Replace(removed, "i32 0", "i32 3", 1), ""},
		"main runs once":            {once, "define i32 @main() { ret i32 0 }\n", ""},
	} {
		before, after := parse(t, name, []byte(c.before)), parse(t, name, []byte(c.after))
		var got string
		for _, loss := range interp.Losses(before, after, nil) {
			got += loss.Symbol + ": " + loss.Reason
		}
		if !strings.HasPrefix(got, c.want) || (got != "") != (c.want != "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
