package text

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ianlancetaylor/demangle"
)

// Demangle returns the name in the source of a C++ or Rust symbol, and any other symbol as it is.
func Demangle(symbol string) string { return demangled(symbol) }

// ShortName is [Demangle] without the result, the parameters and the arguments of templates.
func ShortName(symbol string) string {
	return demangled(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams)
}

// Name demangles and cleans a symbol, and fits it into limit characters. It gives up the arguments
// of templates first, then the parameters, and then the outer scopes, so the function's own name stays.
func Name(symbol string, limit int) string {
	fits := func(name string) bool { return utf8.RuneCountInString(name) <= limit }
	if name := Clean(Demangle(symbol)); fits(name) {
		return name
	}
	if name := Clean(demangled(symbol, demangle.NoTemplateParams)); fits(name) {
		return name
	}
	name := Clean(ShortName(symbol))
	if fits(name) {
		return name
	}
	runes := []rune(name)
	return "…" + string(runes[len(runes)-limit+1:])
}

// mangledGlobal finds a symbol in IR, or in machine code.
var mangledGlobal = regexp.MustCompile(`@_[ZR][\w$.]+|@"_[ZR][^"]+"|\b__?[ZR][\w$.]+`)

// ShortenSymbols demangles the symbols in a line of a listing, and leaves their parameters out.
func ShortenSymbols(line string) string {
	if !strings.Contains(line, "_Z") && !strings.Contains(line, "_R") {
		return line
	}
	return mangledGlobal.ReplaceAllStringFunc(line, func(global string) string {
		if global[0] != '@' {
			return ShortName(global)
		}
		return `@"` + ShortName(strings.Trim(global, `@"`)) + `"`
	})
}

func demangled(symbol string, options ...demangle.Option) string {
	const lengthBits = 10 // back references let a short symbol stand for a vast name
	mangled := strings.TrimPrefix(symbol, "\x01")
	if strings.HasPrefix(mangled, "__Z") || strings.HasPrefix(mangled, "__R") { // as on macOS
		mangled = mangled[1:]
	}
	if name, err := demangle.ToString(mangled, append(options, demangle.MaxLength(lengthBits))...); err == nil {
		return name
	}
	return symbol
}
