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

func TestNameKeepsTheFunctionsOwnName(t *testing.T) {
	const symbol = "_ZNSt6vectorIiSaIiEE9push_backERKi"
	for limit, want := range map[int]string{
		80: "std::vector<int, std::allocator<int> >::push_back(int const&)",
		40: "std::vector::push_back(int const&)",
		25: "std::vector::push_back",
		12: "…::push_back",
	} {
		got := Name(symbol, limit)
		if got != want {
			t.Errorf("in %d characters: got %q, want %q", limit, got, want)
		}
		if FitOf(symbol, got) == NoFit {
			t.Errorf("%q does not name its symbol", got)
		}
	}
}
