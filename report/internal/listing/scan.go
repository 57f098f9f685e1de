package listing

import "strings"

func isDigit(c byte) bool { return c-'0' <= 9 }

// inWord marks the bytes that continue a word.
var inWord = func() (table [256]bool) {
	for c := range table {
		letter := byte(c|0x20)-'a' < 26
		table[c] = letter || isDigit(byte(c)) || c >= 0x80 || strings.ContainsRune("_.$", rune(c))
	}
	return table
}()

func (s Syntax) scan(text string, tokens []Token) []Token {
	hasOperation := false
	for at := 0; at < len(text); {
		if c := text[at]; c == ' ' || c == '\t' {
			at++
			continue
		}
		start := at
		class, end := lex(text, start)
		switch {
		case class == Local && text[start] == '%':
			start++
		case class == Literal && start == 0 && text[end:] == ":":
			class = Local
		case s == IR && opensVector(text[start:]):
			class, end = Literal, closed(text, start, '<', '>')
		case class == Name && s == IR:
			class, end = classifyIR(text, start, end, hasOperation)
		case class == Name && !hasOperation:
			class = Operation
		}
		hasOperation = hasOperation || class == Operation
		tokens = append(tokens, Token{class, start, text[start:end]})
		at = end
	}
	return tokens
}

// opensVector tells a constant such as <i8 1, i8 2> from a type such as <2 x i8> or <{ i8 }>.
func opensVector(text string) bool {
	return len(text) > 1 && text[0] == '<' && inWord[text[1]] && !isDigit(text[1]) && !strings.HasPrefix(text, "<vscale")
}

// lex finds the end of a token. Every word is a [Name] to it.
func lex(text string, start int) (class Class, end int) {
	first := text[start]
	end = start + 1
	beforeDigit := end < len(text) && isDigit(text[end])
	switch {
	case first == '"':
		return Literal, quoteEnd(text, start)
	case first == '%' && beforeDigit:
		for end < len(text) && isDigit(text[end]) {
			end++
		}
		return Local, end
	case isDigit(first), first == '-' && beforeDigit:
		return Literal, wordEnd(text, end)
	case first == '$', first == '#': // before an immediate
		return Punctuation, end
	case first == '%', first == '@', first == '!', inWord[first]:
		end = wordEnd(text, end)
		if end < len(text) && text[end] == '"' {
			end = quoteEnd(text, end)
		}
		return Name, end
	}
	return Punctuation, end
}

func wordEnd(text string, at int) int {
	for at < len(text) && inWord[text[at]] {
		at++
	}
	return at
}

func quoteEnd(text string, start int) int {
	if length := strings.IndexByte(text[start+1:], '"'); length >= 0 {
		return start + length + 2
	}
	return len(text)
}

// classifyIR says what a word is, and extends a qualifier over its arguments.
func classifyIR(text string, start, end int, hasOperation bool) (Class, int) {
	word := text[start:end]
	switch {
	case word[0] == '@':
		return Name, end
	case word[0] == '%', word[0] == 'i' && len(word) > 1 && isDigit(word[1]):
		return Type, end
	case word[0] == '!' && strings.HasPrefix(text[end:], " !{"):
		return Qualifier, closed(text, end, '{', '}')
	}
	switch word {
	case "ptr", "void", "label", "x", "vscale", "half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128", "metadata", "token":
		return Type, end
	case "tail", "musttail", "notail":
		return Qualifier, end
	case "getelementptr", "ptrtoint", "inttoptr", "bitcast", "addrspacecast":
		return Operation, end
	case "true", "false", "null", "undef", "poison", "zeroinitializer":
		return Literal, end
	case "splat":
		return Literal, closed(text, end, '(', ')')
	case "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "une", "uno":
		return Predicate, end
	case "to", "unwind":
		return Punctuation, end
	case "align":
		return Qualifier, wordEnd(text, min(end+1, len(text)))
	}
	switch {
	case !hasOperation:
		return Operation, end
	case strings.HasPrefix(text[end:], "("):
		return Qualifier, closed(text, end, '(', ')')
	}
	return Qualifier, end
}

// closed returns the position after the bracket that closes the next one to open.
func closed(text string, at int, opening, closing byte) int {
	for depth := 0; at < len(text); at++ {
		switch text[at] {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return at
}
