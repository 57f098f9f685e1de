package text

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Demangle returns the name in the source of a C++ or Rust symbol, and any other symbol as it is.
func Demangle(symbol string) string {
	const lengthBits = 10 // back references let a short symbol stand for a vast name
	mangled := strings.TrimPrefix(symbol, "\x01")
	if strings.HasPrefix(mangled, "__Z") || strings.HasPrefix(mangled, "__R") { // as on macOS
		mangled = mangled[1:]
	}
	if name, err := demangle.ToString(mangled, demangle.MaxLength(lengthBits)); err == nil {
		return name
	}
	return symbol
}
