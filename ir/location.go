package ir

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	locationHead = "!DILocation("

	// maxInlineDepth is how many calls a location records. Beyond that, its text would grow with the call graph's depth.
	maxInlineDepth = 32
)

var numberedCall = regexp.MustCompile(`inlinedAt:\s*!(\d+)`)

// InlinedLocation returns the source location of an instruction that is copied to a call at that location.
func (m *Module) InlinedLocation(location, call MD) MD {
	text, calls := m.spellLocation(location), m.MDInfo(call).Text
	if m.MDInfo(call).Numbered {
		calls = "!" + strconv.FormatUint(uint64(m.MDInfo(call).Number), 10)
	}
	if depth := strings.Count(text, locationHead); call == 0 || depth == 0 || depth+strings.Count(calls, locationHead) > maxInlineDepth {
		return call
	}
	outermost := strings.LastIndex(text, locationHead) + len(locationHead)
	return m.InternMD(MDInfo{Kind: MDSpecialized, Text: text[:outermost] + "inlinedAt: " + calls + ", " + text[outermost:]})
}

// spellLocation writes the calls that a location is inlined at in place, or returns "" if there are too many.
func (m *Module) spellLocation(location MD) string {
	text := m.MDInfo(location).Text
	for range maxInlineDepth {
		if !strings.Contains(text, "inlinedAt") {
			return text
		}
		match := numberedCall.FindStringSubmatchIndex(text)
		if match == nil {
			return text
		}
		text = text[:match[2]-len("!")] + m.MDInfo(m.numberedLocation(text[match[2]:match[3]])).Text + text[match[3]:]
	}
	return ""
}

func (m *Module) numberedLocation(digits string) MD {
	m.locationsOnce.Do(func() {
		m.locations = map[uint64]MD{}
		for _, md := range m.NumberedMD {
			if m.IsLocation(md) {
				m.locations[uint64(m.MDInfo(md).Number)] = md
			}
		}
	})
	return m.locations[attrNumber(digits)]
}

// IsLocation reports whether md is a place in the source.
func (m *Module) IsLocation(md MD) bool { return strings.HasPrefix(m.MDInfo(md).Text, locationHead) }
