package text

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Demangle returns the name in the source of a C++ or Rust symbol, and any other symbol as it is.
func Demangle(symbol string) string { return demangled(symbol) }

var mangledGlobal = regexp.MustCompile(`@_[ZR][\w$.]+|@"_[ZR][^"]+"`)

// ShortenSymbols demangles the symbols in a line of IR, and leaves their parameters out.
func ShortenSymbols(line string) string {
	if !strings.Contains(line, "_Z") && !strings.Contains(line, "_R") {
		return line
	}
	return mangledGlobal.ReplaceAllStringFunc(line, func(global string) string {
		return `@"` + demangled(strings.Trim(global, `@"`), demangle.NoParams, demangle.NoTemplateParams) + `"`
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
