package wire

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// FindJobs is ListJobs for the jobs that a search matches. A viewer may call it.
var FindJobs = Method[JobSearch, []JobInfo]("find-jobs")

// A JobSearch picks jobs. A field that is empty rules none out.
type JobSearch struct {
	// Words must each be in the job's name, id, application, query or failure, in any letter case.
	Words string   `json:",omitempty"`
	State JobState `json:",omitempty"`
	App   AppID    `json:",omitempty"`
}

// ShownStates lists what [JobInfo.ShownState] may be.
func ShownStates() []JobState { return []JobState{Running, Succeeded, Failed, Cancelled, Retried} }

// Filter deletes the jobs that the search doesn't match, given the queries of those that have one.
func (s JobSearch) Filter(jobs []JobInfo, queries map[JobID]*Query) []JobInfo {
	terms, counts := searchTerms(strings.ToLower(s.Words)), countsIn(s.Words)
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
		text := oneLine(strings.ToLower(strings.Join(fields, "\x00")))
		return slices.ContainsFunc(terms, func(term string) bool { return !hasTerm(text, term) }) || countsDiffer(countsIn(job.Name), counts)
	})
}

// searchTerms returns each word, but for those between quotes, which stay together.
func searchTerms(typed string) (terms []string) {
	for i, part := range strings.Split(typed, `"`) {
		if i%2 == 0 {
			terms = append(terms, strings.Fields(part)...)
		} else {
			terms = append(terms, oneLine(part))
		}
	}
	return terms
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// hasTerm matches a number only as a whole, since every id is full of digits.
func hasTerm(text, term string) bool {
	return strings.Contains(text, term) && (!isNumber(term) || slices.Contains(plainWords(text), term))
}

// countsDiffer reports whether a name has "round 6" where "round 7" was typed. The 7 may well be in its id.
func countsDiffer(name, typed map[string]string) bool {
	for thing, number := range typed {
		if name[thing] != "" && name[thing] != number {
			return true
		}
	}
	return false
}

// countsIn returns the words that a space and a number follow, with the number.
func countsIn(text string) map[string]string {
	counts := map[string]string{}
	for _, match := range counted.FindAllStringSubmatch(strings.ToLower(text), -1) {
		counts[match[1]] = match[2]
	}
	return counts
}

var counted = regexp.MustCompile(`(\pL+) +(\d+)(?:[ ,"]|$)`)

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
