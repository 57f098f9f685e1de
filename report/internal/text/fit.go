package text

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// A Fit says how well what a user typed names a symbol. The better is the greater.
type Fit int

// The fits.
const (
	NoFit      Fit = iota
	PartialFit     // it is a part of the symbol, or of its name in the source
	NameFit        // it is that name, as any report spells it
	ExactFit
)

// FitOf returns how well typed names a symbol.
func FitOf(symbol, typed string) Fit {
	if symbol == typed || "@"+symbol == typed || Clean(symbol) == typed {
		return ExactFit
	}
	part := strings.Trim(typed, "…") // of a name that was cut
	fit := NoFit
	for _, name := range []string{symbol, Demangle(symbol), demangled(symbol, demangle.NoTemplateParams), ShortName(symbol)} {
		if name == typed {
			return NameFit
		}
		if strings.Contains(name, part) {
			fit = PartialFit
		}
	}
	return fit
}
