package judge

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
)

// A Focus narrows what can fail. The zero Focus leaves out nothing.
type Focus struct {
	Workload, Pipeline string
	Function           string // a symbol, or its demangled name with or without parameters; it narrows no total
	SparesFailures     bool
}

func (f Focus) hasFunction(symbol string) bool {
	if f.Function == "" || f.Function == symbol {
		return true
	}
	demangled := text.Demangle(symbol)
	return demangled == f.Function || strings.HasPrefix(demangled, f.Function+"(")
}

// narrow keeps the failures of the function. That of a whole module is one of each of the failing functions in it.
func (f Focus) narrow(failures []compare.Failure, failing []*compare.Function) []compare.Failure {
	return slices.DeleteFunc(failures, func(failure compare.Failure) bool {
		costsIt := func(member *compare.Function) bool {
			return member.Module == failure.Module && f.hasFunction(member.Name)
		}
		return !f.hasFunction(failure.Function) && (failure.Functions <= 1 || !slices.ContainsFunc(failing, costsIt))
	})
}
