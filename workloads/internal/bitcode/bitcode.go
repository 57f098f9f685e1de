// Package bitcode reads the first block of LLVM bitcode, which names the program that wrote it.
package bitcode

import (
	"bytes"
	"encoding/binary"
)

var (
	magic        = []byte("BC\xC0\xDE")
	wrapperMagic = []byte("\xDE\xC0\x17\x0B") // of the header that Apple's targets put first
)

// Is reports whether data begins as bitcode does.
func Is(data []byte) bool { return bytes.HasPrefix(data, magic) || bytes.HasPrefix(data, wrapperMagic) }

// The numbers that the format gives to what is read here.
const (
	enterBlock          = 1
	defineAbbreviation  = 2
	plainRecord         = 3
	firstAbbreviation   = 4
	identificationBlock = 13
	producerRecord      = 1
	arrayEncoding       = 3
	char6Encoding       = 4
)

const (
	char6       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
	maxProducer = 200 // bytes
)

// Producer returns a name such as "LLVM19.1.7", or "" if data does not begin as LLVM has it since 3.8.
func Producer(data []byte) string {
	const offsetAt = 8 // in the wrapper
	if bytes.HasPrefix(data, wrapperMagic) && len(data) >= offsetAt+4 {
		offset := binary.LittleEndian.Uint32(data[offsetAt:])
		data = data[min(uint64(offset), uint64(len(data))):]
	}
	data, ok := bytes.CutPrefix(data, magic)
	s := stream{data: data}
	if !ok || s.fixed(2) != enterBlock || s.variable(8) != identificationBlock {
		return ""
	}
	idBits := min(s.variable(4), 32)
	s.at = (s.at+31)&^31 + 32 // past the block's length, which fills the next word
	if s.fixed(idBits) != defineAbbreviation || !s.abbreviatesProducer() {
		return ""
	}
	switch id := s.fixed(idBits); {
	case id == firstAbbreviation:
		return s.text(func() byte { return char6[s.fixed(6)] })
	case id == plainRecord && s.variable(6) == producerRecord: // the name has other characters, as Rust's does
		return s.text(func() byte { return byte(s.variable(6)) })
	}
	return ""
}

// A stream is read from the lowest bit of each byte up. Past its end it holds zeros.
type stream struct {
	data []byte
	at   int // in bits
}

func (s *stream) fixed(width uint64) (n uint64) {
	for i := range width {
		if s.at/8 < len(s.data) {
			n |= uint64(s.data[s.at/8]>>(s.at%8)&1) << i
		}
		s.at++
	}
	return n
}

// variable reads a number in chunks of a width, whose top bit says that another follows.
func (s *stream) variable(width uint64) (n uint64) {
	for shift := uint64(0); shift < 64; shift += width - 1 {
		n |= s.fixed(width-1) << shift
		if s.fixed(1) == 0 {
			break
		}
	}
	return n
}

// abbreviatesProducer reads the definition of an abbreviation, and reports
// whether it is the record's code followed by an array of 6-bit characters.
func (s *stream) abbreviatesProducer() bool {
	isLiteral := func(n uint64) bool { return s.fixed(1) == 1 && s.variable(8) == n }
	isEncoding := func(n uint64) bool { return s.fixed(1) == 0 && s.fixed(3) == n }
	const operands = 3
	return s.variable(5) == operands && isLiteral(producerRecord) && isEncoding(arrayEncoding) && isEncoding(char6Encoding)
}

// text reads a length, and then as many characters.
func (s *stream) text(character func() byte) string {
	text := make([]byte, min(s.variable(6), maxProducer))
	for i := range text {
		text[i] = character()
	}
	if s.at > 8*len(s.data) {
		return ""
	}
	return string(text)
}
