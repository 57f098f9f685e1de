package interp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
)

const offered = `@count = global i32 7
@table = internal global [2 x ptr] [ptr @count, ptr @api]
@other = alias i32, ptr @count
@ready = global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @fill, ptr null }, { i32, ptr, ptr } { i32 2, ptr @greet, ptr null }]
@own = private global i32 3
@handler = constant ptr @square
declare void @say()
define i32 @take() {
  %v = load i32, ptr @own
  store i32 0, ptr @own
  ret i32 %v
}
define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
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
		"a private value":      {edits: []string{"global i32 3", "global i32 4"}, want: "own: the word at offset 0"},
		"a private definition": {edits: []string{"private global i32 3", "external global i32"}, want: "own: the output uses it"},
		"an internal body":     {edits: []string{"define internal i32 @square(", "declare i32 @square(i32)\ndefine internal i32 @unused("}, want: "square: the output uses it"},
		"a right substitute":   {edits: []string{"@square", "@square.1"}},
		"a wrong one":          {edits: []string{"@square", "@square.1", "mul i32", "add i32"}, want: "handler: the word at offset 0"},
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

func TestAWrittenVariableIsNoConstant(t *testing.T) {
	const module = "@n = internal %s i32 5\ndefine i32 @f(i32 %%x) {\n%%v = load i32, ptr @n\n%s\nret i32 %%v\n}\n"
	const change, rewrite = "store i32 %x, ptr @n", "store i32 5, ptr @n"
	for name, c := range map[string]struct {
		before, after string
		want          interp.Verdict
	}{
		"the store stays":         {change, change, interp.Differs},
		"it is dropped":           {change, "", interp.Differs},
		"it stores what is there": {rewrite, "", interp.Same},
	} {
		before := parse(t, name, fmt.Appendf(nil, module, "global", c.before))
		after := parse(t, name, fmt.Appendf(nil, module, "constant", c.after))
		if got := new(interp.Checker).Check(before.Funcs()[0], after.Funcs()[0]); got.Verdict != c.want {
			t.Errorf("%s: got %+v, want %v", name, got, c.want)
		}
	}
}
