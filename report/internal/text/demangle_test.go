package text

import "testing"

func TestDemangle(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZN5shape4areaEi":                       "shape::area(int)",
		"_ZN4core3fmt5write17h0123456789abcdefE": "core::fmt::write",
		"_RNvCs1234_7mycrate4main":               "mycrate::main",
		"(*bytes.Buffer).Len":                    "(*bytes.Buffer).Len",
		"_Zebra":                                 "_Zebra",
	} {
		if got := Demangle(symbol); got != want {
			t.Errorf("%s: got %s, want %s", symbol, got, want)
		}
	}
}

func TestShortenSymbols(t *testing.T) {
	if got := ShortenSymbols("call void @_ZN5shape4areaIiEEvi(ptr @my_Zone)"); got != `call void @"shape::area"(ptr @my_Zone)` {
		t.Error(got)
	}
}
