package prose

import (
	"regexp"
	"strings"
)

// A line must not end between a number and its unit. A Page and UnbrokenHTML see to
// that for a whole text, so whoever writes a sentence uses plain spaces.

const (
	measures = `[mµ]?s|min|h|[kMGTPE]?i?B`
	counted  = `(?:action|attempt|byte|core|file|line|machine|partition|record|round|row|run|slot|task|time)s?|quer(?:y|ies)`
)

var (
	figure = regexp.MustCompile(`(\d) (` + measures + `|` + counted + `)\b|(\b[Rr]ound) (\d)`)
	// markupOrText matches code, a tag, or the text between them.
	markupOrText = regexp.MustCompile(`(?s)<code\b.*?</code>|<pre\b.*?</pre>|<[^>]*>|[^<]+`)
)

func joinUnits(s, glue string) string { return figure.ReplaceAllString(s, "${1}${3}"+glue+"${2}${4}") }

// UnbrokenHTML joins each number to its unit by a no-break space, in markup that
// html/template wrote. It leaves code as it is, since that may be copied and run.
func UnbrokenHTML(markup string) string {
	return markupOrText.ReplaceAllStringFunc(markup, func(part string) string {
		if strings.HasPrefix(part, "<") {
			return part
		}
		return joinUnits(part, "\u00a0")
	})
}
