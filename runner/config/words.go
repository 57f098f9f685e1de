package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The placeholders in the words of a command.
const (
	In     = "{in}"     // the file to read
	Out    = "{out}"    // the file to write
	Repo   = "{repo}"   // the root of the checkout that is measured
	Folder = "{config}" // that of the config

	Objects = "{objects}" // those to link into a program
	Binary  = "{program}" // what they were linked into
)

// Places returns the pairs for [Expand] that say where a config's commands run: in the checkout at root.
func (c *Config) Places(root string) []string {
	home := cmp.Or(c.Home, c.Dir)
	if rest, inCheckout := strings.CutPrefix(home, Repo); inCheckout {
		home = root + rest
	}
	return []string{Repo, root, Folder, home}
}

// Mentions reports whether any word holds a placeholder.
func Mentions(words []string, placeholder string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, placeholder) })
}

// Expand returns words with placeholders replaced, given in pairs with their
// values. What a value holds is never expanded in its turn.
func Expand(words []string, pairs ...string) []string {
	replacer := strings.NewReplacer(pairs...)
	expanded := make([]string, len(words))
	for i, word := range words {
		expanded[i] = replacer.Replace(word)
	}
	return expanded
}

var plainWord = regexp.MustCompile(`^(?:[\w@%+=:,./-]|\{\w+\})+$`)

// Quote returns a line from which a POSIX shell would read the same words.
func Quote(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// nearMiss matches a placeholder or a likely slip for one, at the start of a word or of an option's value.
var nearMiss = regexp.MustCompile(`(?i)(?:^|=)(\{(?:in|out|repo|config|objects|program|input|output|file|root|object)\})`)

func (c *Config) validateWords(key string, words []string, placeholders ...string) error {
	for i, word := range words {
		var err error
		match := nearMiss.FindStringSubmatch(word)
		switch {
		case i == 0 && word == "":
			err = errors.New("the first word must name a program")
		case strings.ContainsRune(word, 0):
			err = errors.New("a word of a command cannot hold a NUL")
		case match != nil && !slices.Contains(placeholders, match[1]):
			err = fmt.Errorf("%s stands for nothing here; %s may have %s", match[1], key, strings.Join(placeholders, ", "))
		}
		if err != nil {
			return c.Blame(fmt.Sprintf("%s[%d]", key, i), err)
		}
	}
	return nil
}
