package wire

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FindJobs is ListJobs for the jobs that a search matches. A viewer may call it.
var FindJobs = Method[JobSearch, []JobInfo]("find-jobs")

// A JobSearch picks jobs. A field that is empty rules none out.
type JobSearch struct {
	// Words must each start a word in the job's name, id, application, query or failure, in any letter case.
	Words string   `json:",omitempty"`
	State JobState `json:",omitempty"`
	App   AppID    `json:",omitempty"`
}

// ShownStates lists what [JobInfo.ShownState] may be.
func ShownStates() []JobState { return []JobState{Running, Succeeded, Failed, Cancelled, Retried} }

// Filter deletes the jobs that the search doesn't match, given the queries of those that have one.
func (s JobSearch) Filter(jobs []JobInfo, queries map[JobID]*Query) []JobInfo {
	terms := searchTerms(s.Words)
	return slices.DeleteFunc(jobs, func(job JobInfo) bool {
		if s.State != "" && s.State != job.ShownState() || s.App != "" && s.App != job.App {
			return true
		}
		if len(terms) == 0 {
			return false
		}
		fields := []string{job.Name, string(job.ID), job.AppName, string(job.App), job.Failure}
		if query := queries[job.ID]; query != nil {
			fields = append(fields, query.Text, query.Site, query.Source)
		}
		text := oneLine(strings.ToValidUTF8(strings.Join(fields, "\x00"), " "))
		lower := lowerCase(text)
		return slices.ContainsFunc(terms, func(term string) bool { return !hasTerm(text, lower, term) })
	})
}

// searchTerms returns each word in lower case. Those between quotes stay together, and a number stays with the word before it.
func searchTerms(typed string) (terms []string) {
	for i, part := range strings.Split(oneLine(lowerCase(typed)), `"`) {
		if i%2 == 0 {
			terms = append(terms, searchTerm.FindAllString(part+" ", -1)...)
		} else {
			terms = append(terms, part)
		}
	}
	for i := range terms {
		terms[i] = strings.TrimRight(strings.TrimSpace(terms[i]), ",")
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "" })
}

var (
	searchTerm   = regexp.MustCompile(`\pL+ \d+,? |\S+`)
	endsInNumber = regexp.MustCompile(`\b\d+$`)
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// lowerCase leaves the few letters whose length would change, so that an index is good in both texts.
func lowerCase(text string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); utf8.RuneLen(lower) == utf8.RuneLen(r) {
			return lower
		}
		return r
	}, text)
}

// hasTerm looks for a term that starts a word, and that doesn't end in the middle of a number.
// So "cached" isn't in "uncached", nor "round 1" in "round 17", but "error" is in "KeyError".
func hasTerm(text, lower, term string) bool {
	for from := 0; ; from++ {
		i := strings.Index(lower[from:], term)
		if i < 0 {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		first, _ := utf8.DecodeRuneInString(text[from:])
		after, _ := utf8.DecodeRuneInString(text[from+len(term):])
		midWord := unicode.IsLower(first) && (unicode.IsLower(before) || unicode.IsUpper(before))
		midNumber := unicode.IsDigit(first) && unicode.IsDigit(before) || unicode.IsDigit(after) && endsInNumber.MatchString(term)
		if !midWord && !midNumber {
			return true
		}
	}
}
