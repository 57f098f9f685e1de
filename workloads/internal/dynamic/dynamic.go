// Package dynamic generates functions in the styles of managed languages' front ends.
//
// For Python and JavaScript it writes random source for package script. Every
// loop has a small bound and no call recurses, so each function ends. The source
// agrees with its own profile nearly everywhere, so that runs go deep. Guards
// still fail: on arguments of other classes, on overflow and negative zero, in
// cold branches, and at the few sites whose profile is wrong on purpose.
//
// For Swift and C# it writes IR, with the copies and boxes of an unoptimised front end.
package dynamic

import (
	"embed"
	"fmt"

	"github.com/optbench/optbench/workloads/internal/random"
	"github.com/optbench/optbench/workloads/internal/script"
	"github.com/optbench/optbench/workloads/internal/target"
)

// Source is the text of this generator, for the keys of cached workloads.
//
//go:embed dynamic.go scripted.go statement.go expression.go prelude.dyn library.go typed.go idioms.go
var Source embed.FS

// A writer adds one function to its module.
type writer func(name string) error

// styles lists the kinds of function, and how many of each there are in proportion.
var styles = []struct {
	share int
	start func(*target.Module, *random.Source) (writer, error)
}{
	{2, scripted(script.Python)},
	{2, scripted(script.JavaScript)},
	{1, typed},
}

// Module returns the text of count functions, numbered from first.
func Module(name string, seed int64, first, count int) ([]byte, error) {
	m, choices := target.NewModule(name), new(random.New(seed, first))
	var turns []writer
	for _, style := range styles {
		write, err := style.start(m, choices)
		if err != nil {
			return nil, err
		}
		for range style.share {
			turns = append(turns, write)
		}
	}
	for i := first; i < first+count; i++ {
		if err := turns[i%len(turns)](fmt.Sprint("f", i)); err != nil {
			return nil, err
		}
	}
	return m.Text()
}
