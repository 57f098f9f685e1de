package interp_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
)

const offered = `@count = global i32 7
@table = internal global [2 x ptr] [ptr @count, ptr @api]
@other = alias i32, ptr @count
@ready = global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @fill, ptr null }, { i32, ptr, ptr } { i32 2, ptr @greet, ptr null }]
declare void @say()
define ptr @api(i8 signext %x) {
  ret ptr @table
}
define linkonce_odr void @shared() {
  ret void
}
define internal void @fill() {
  store i32 1, ptr @ready
  ret void
}
define internal void @greet() {
  call void @say()
  ret void
}
`

func TestLosses(t *testing.T) {
	const fill, greet = "{ i32, ptr, ptr } { i32 1, ptr @fill, ptr null }, ", ", { i32, ptr, ptr } { i32 2, ptr @greet, ptr null }"
	for name, c := range map[string]struct {
		edits   []string
		exports []string
		want    string // the symbol and the start of the reason
	}{
		"nothing":              {},
		"an unused copy goes":  {edits: []string{"@shared", "@renamed"}},
		"a function goes":      {edits: []string{"@api", "@renamed"}, want: "table: the word at offset 8"},
		"it is hidden":         {edits: []string{"define ptr @api", "define hidden ptr @api"}, want: "api: its visibility"},
		"it is internal":       {edits: []string{"define ptr @api", "define internal ptr @api"}, want: "api: its linkage"},
		"on purpose":           {edits: []string{"define ptr @api", "define internal ptr @api"}, exports: []string{"c*"}},
		"but not this one":     {edits: []string{"define ptr @api", "define internal ptr @api"}, exports: []string{"a?i"}, want: "api: its linkage"},
		"it may be replaced":   {edits: []string{"define ptr @api", "define weak ptr @api"}, want: "api: its linkage"},
		"another type":         {edits: []string{"i8 signext", "i16 signext"}, want: "api: its type"},
		"another extension":    {edits: []string{"i8 signext", "i8 zeroext"}, want: "api: it takes its arguments"},
		"a declaration":        {edits: []string{"@ready = global i32 0", "@ready = external global i32"}, want: "ready: the output does not define it"},
		"another value":        {edits: []string{"i32 7", "i32 8"}, want: "count: the word at offset 0"},
		"no value":             {edits: []string{"i32 7", "i32 undef"}, want: "count: the word at offset 0"},
		"another size":         {edits: []string{"global i32 7", "global i64 7"}, want: "count: it had 4 bytes"},
		"a constant":           {edits: []string{"@count = global", "@count = constant"}, want: "count: it has become a constant"},
		"another target":       {edits: []string{"alias i32, ptr @count", "alias i32, ptr @ready"}, want: "other: it stood for @count"},
		"a constructor is run": {edits: []string{fill, "", "[2 x { i32", "[1 x { i32", "@ready = global i32 0", "@ready = global i32 1"}},
		"or only dropped":      {edits: []string{fill, "", "[2 x { i32", "[1 x { i32"}, want: "ready: the word at offset 0"},
		"with its effects":     {edits: []string{greet, "", "[2 x { i32", "[1 x { i32"}, want: "greet: it no longer runs"},
	} {
		after := parse(t, name, []byte(strings.NewReplacer(c.edits...).Replace(offered)))
		var got string
		if losses := interp.Losses(parse(t, "before", []byte(offered)), after, c.exports); len(losses) > 0 {
			got = losses[0].Symbol + ": " + losses[0].Reason
		}
		if !strings.HasPrefix(got, c.want) || (got != "") != (c.want != "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
