// Package secret takes credentials out of text that a user wrote, before others can read it.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The parts of the patterns. A quote may be escaped, as it is in SQL within a Python string.
const (
	// A URL's password may have a slash, but one that starts as a port and a path do is taken for those.
	user = `(?:[^\s'"/]+|[^\s'"/:]*:(?:/|\d*[^\s'"/\d])[^\s'"]*)`
	name = `[\w.-]*(?:secret|passw|pwd|token|credential|authorization|signature|` +
		`(?:access|account|api|private|encryption|sas)[._-]?key|fs\.[\w.-]*key)[\w.-]*`
	quote  = "\\\\?['\"`]"
	quoted = `[rbf]?(?:"""(?s:.*?)(?:"""|$)|'''(?s:.*?)(?:'''|$)|\\'[^']*'?|\\"[^"]*"?|` +
		`(?:'(?:[^'\\]|\\.)*'?)+|(?:"(?:[^"\\]|\\.)*"?)+)`
)

// A rule keeps its pattern's first group, and puts its mask in the place of the rest.
type rule struct {
	pattern *regexp.Regexp
	mask    string
}

var rules = sync.OnceValue(func() []rule {
	hide := func(kept, hidden, mask string) rule {
		return rule{regexp.MustCompile(`(?i)(` + kept + `)(?:` + hidden + `)`), "${1}" + mask}
	}
	return []rule{
		hide(`\w://`, user+`@`, "***@"),
		hide(`\w://`, user+`…`, "***…"), // A plan cuts a long constant short, perhaps before its @.
		hide(`[?&](?:sig|key|auth)=`, `[^\s'"&]+`, "***"),
		hide(`properties\s*\(`, `(?:`+quoted+`|[^)'"])+`, "***"), // A table's may have any names.
		hide(`\bset\s+`+"`?"+name+"`?"+`\s*=\s*`, quoted+`|[^;\n'"]+`, "***"),
		hide(`(?:option|config|set\w*)\(\s*`+quote+name+quote+`\s*,\s*(?:value\s*=\s*)?`, quoted, "'***'"),
		hide(name+`(?:#\d+)?(?:`+quote+`\]?)?(?:\s*[=:]+\s*|\s+)`, quoted, "'***'"),
		hide(name+`=|--`+name+`\s+`, `[^\s'"&;,)\\]+`, "***"),
	}
})

// clues has a part of all that the rules match. Most text has none, and is spared the rules.
var clues = []string{"://", "properties", "secret", "passw", "pwd", "token", "credential", "authorization", "signature",
	"access", "account", "api", "private", "encryption", "sas", "fs."}

// Conceal returns SQL, a line of a program or a command line with *** for each credential: the
// user and password of a URL, the value of a name such as password or fs.s3a.secret.key, and a
// table's properties. It goes by names, so it may hide a harmless value too.
func Conceal(text string) string {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return text
	}
	for _, r := range rules() {
		text = r.pattern.ReplaceAllString(text, r.mask)
	}
	return text
}
