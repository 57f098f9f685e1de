package compare

import (
	"regexp"
	"strings"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/report/internal/text"
)

// definitionWord matches a pass with its options, an option of a command, or a bracket.
var definitionWord = regexp.MustCompile(`(?:<[^<>]*>|[^\s,()'"])+|[()]`)

// DefinitionChanges says, in a clause for each place, how the head's pipeline is written differently.
func (s *Series) DefinitionChanges() (clauses []string) {
	words := [2][]string{definitionWord.FindAllString(s.BasePipeline.Definition, -1), definitionWord.FindAllString(s.HeadPipeline.Definition, -1)}
	var differing [2][]string
	place := "at the start"
	flush := func() {
		removed, added := text.Clip(strings.Join(differing[0], " "), 120), text.Clip(strings.Join(differing[1], " "), 120)
		switch {
		case removed != "" && added != "":
			clauses = append(clauses, "has "+added+" for "+removed)
		case removed != "":
			clauses = append(clauses, "drops "+removed+" "+place)
		case added != "":
			clauses = append(clauses, "adds "+added+" "+place)
		}
		differing = [2][]string{}
	}
	for _, pair := range blame.Align(words[0], words[1]) {
		switch {
		case pair[1] < 0:
			differing[0] = append(differing[0], words[0][pair[0]])
		case pair[0] < 0:
			differing[1] = append(differing[1], words[1][pair[1]])
		default:
			flush()
			if word := words[1][pair[1]]; word != "(" && word != ")" {
				place = "after " + text.Clip(word, 60)
			}
		}
	}
	if place != "at the start" {
		place = "at the end"
	}
	flush()
	return clauses
}

// definitionNote returns a clause on how the pipeline's definition changed, or "".
func (s *Series) definitionNote() string {
	const most = 6
	clauses := s.DefinitionChanges()
	if len(clauses) == 0 {
		return ""
	}
	if more := len(clauses) - most; more > 0 {
		clauses = append(clauses[:most], "and differs in "+text.Plural(int64(more), "more place"))
	}
	subject := "pipeline " + text.Clip(s.Head.Pipeline, 60) + " now "
	if s.Base.Pipeline != s.Head.Pipeline {
		subject = "against " + text.Clip(s.Base.Pipeline, 60) + ", pipeline " + text.Clip(s.Head.Pipeline, 60) + " "
	}
	return subject + strings.Join(clauses, "; ")
}
